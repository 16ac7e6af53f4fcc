#include <algorithm>

#include "engine/archive/recovery/recovery_run.hpp"
#include "engine/common/job_context.hpp"
#include "engine/common/stored_records.hpp"
#include "messages/common.hpp"
#include "messages/recovery.hpp"
#include "policy/pairing.hpp"
#include "policy/pruning.hpp"
#include "policy/restoring.hpp"
#include "ports/record_editor.hpp"

namespace gmsync {
namespace {

/// Stands for a record of the warehouse or of the copy, or for an entry of `_gm_removed`.
struct RecordTrace {
    enum class Side : std::uint8_t { Warehouse, Copy, Removed };

    RowLocator locator;
    Side side;
    std::int64_t seq = 0;
    ArchiveChecksum sealed;
    std::uint64_t digest = 0;
    std::size_t bytes = 0;
};

/// Names a record of the copy that may have to be put back, and the stored one with its id.
struct MergeCandidate {
    RowLocator in_copy;
    std::optional<RowLocator> stored;
    std::size_t bytes;
};

/// Collects stored records that the copy lacks.
struct Surplus {
    LocatorList locators;
    ArchiveChecksum checksum;

    void add(const RecordTrace& trace) {
        locators.add(trace.locator, 0);
        checksum += trace.sealed;
    }
};

/// Pairs the records of both sides by id, which never changes and is never used twice.
template <typename Record>
class RecordMerge {
    static constexpr bool is_row = std::is_same_v<Record, StoredRow>;
    static constexpr Part part = is_row ? Part::Rows : Part::Versions;
    static constexpr auto count = is_row ? &RecordCounts::rows : &RecordCounts::versions;
    using Side = RecordTrace::Side;

public:
    explicit RecordMerge(RecoveryRun& run)
        : run_(run),
          layout_(run.state.layout),
          copy_(run.copy != nullptr && (is_row || run.copy->state.layout.zipper != ZipperState::None) ? run.copy
                                                                                                      : nullptr),
          conformer_(copy_ != nullptr ? copy_->state.layout : layout_, layout_, run.mask_key, run.zone),
          fingerprinter_(layout_, run.zone),
          last_id_(is_row ? run.recorded.last_row_id : run.recorded.last_version_id),
          recorded_(is_row ? run.recorded.gone : run.recorded.closed),
          counter_(run.progress, {layout_.table, Activity::Restoring}) {}

    std::int64_t merge() {
        trace_both_sides();
        traces_.take_each([this](std::vector<RecordTrace> traces) { pair_by_id(std::move(traces)); });
        drop_surplus();
        if (older_than_horizon_ > 0)
            run_.result.warnings.push_back(
                {WarningCode::Recovery, msg::old_rows_came_back(msg::rows(older_than_horizon_))});
        return outdated_;
    }

private:
    static void scan(TableSnapshot& table, const std::function<void(Record&&)>& sink) {
        if constexpr (is_row) {
            table.rows().scan_rows({}, sink);
        } else {
            table.history().scan_versions({.order = VersionOrder::Any}, sink);
        }
    }
    static std::vector<Record> fetch(TableSnapshot& table, std::span<const RowLocator> locators) {
        if constexpr (is_row) {
            return fetch_rows(table, locators);
        } else {
            return fetch_versions(table, locators);
        }
    }
    void drop(std::span<const RowLocator> locators) const {
        if (run_.transaction == nullptr) return;
        is_row ? run_.transaction->editor().drop_rows(locators) : run_.transaction->editor().drop_versions(locators);
    }
    /// A sealed record's fingerprint may be outdated on either side, so only what its checksum covers is compared.
    static std::uint64_t comparable_digest(const Record& record) {
        const ArchiveChecksum sealed = checksum_of(record);
        return sealed.count > 0 ? sealed.sum : digest_of(record);
    }

    void add_trace(const RecordTrace& trace) {
        const RowId ids_in_partition = last_id_ / static_cast<RowId>(key_partitions) + 1;
        traces_.add(std::clamp<RowId>(trace.locator.id, 0, last_id_) / ids_in_partition, trace);
    }

    void trace_both_sides() {
        scan(run_.table, [&](Record&& record) {
            ++counter_;
            add_trace({record.locator(), Side::Warehouse, record.seq, checksum_of(record), comparable_digest(record),
                       bytes_of(record)});
        });
        if (copy_ == nullptr) return;
        scan(copy_->table, [&](Record&& record) {
            ++counter_;
            const RowLocator locator = record.locator();
            conformer_.conform(record);
            if (!was_pruned(record))
                add_trace({locator, Side::Copy, record.seq, checksum_of(record), comparable_digest(record),
                           bytes_of(record)});
        });
        if (is_row && !layout_.is_history() && !run_.replaces())
            run_.table.exports().scan_removed(copy_->state.seq, [&](RowId id) {
                add_trace({{.id = id}, Side::Removed});
            });
    }

    [[nodiscard]] bool was_pruned(const Record& record) const {
        if (!layout_.horizon || layout_.horizon == copy_->state.layout.horizon) return false;
        if constexpr (is_row) {
            // A row that the copy has as live may have gone, and been pruned, since.
            const std::optional<WallTime> born = believable_birth(record.fingerprint, run_.state);
            const bool may_have_gone = !run_.lacked_rows() && born && *born < *layout_.horizon;
            return may_have_gone || is_pruned(record, run_.state, *layout_.horizon, run_.zone);
        } else {
            const bool may_have_closed = record.is_open() && record.start < *layout_.horizon && !lacks_records();
            return may_have_closed || is_pruned(record, *layout_.horizon);
        }
    }

    [[nodiscard]] bool lacks_records() const {
        if (is_row) return run_.lacked_rows();
        return run_.was_state_lost || run_.before.versions.total() < recorded_.count + run_.recorded.live_rows;
    }

    void pair_by_id(std::vector<RecordTrace> traces) {
        std::ranges::sort(traces, {}, [](const RecordTrace& trace) { return std::pair(trace.locator.id, trace.side); });
        std::vector<MergeCandidate> batch;
        std::size_t bytes = 0;
        for (auto next = traces.begin(); next != traces.end();) {
            std::array<const RecordTrace*, 3> sides{};
            for (const RowId id = next->locator.id; next != traces.end() && next->locator.id == id; ++next) {
                const RecordTrace*& side = sides.at(static_cast<std::size_t>(next->side));
                if (side != nullptr && next->side == Side::Warehouse) note_surplus(*side, true);
                side = &*next;
            }
            const auto [stored, copied, removed] = sides;
            if (stored != nullptr && copied == nullptr) note_surplus(*stored, false);
            if (copied == nullptr ||
                !(stored != nullptr ? stored->digest != copied->digest : may_be_lost(removed != nullptr)))
                continue;
            batch.push_back({copied->locator, stored != nullptr ? std::optional(stored->locator) : std::nullopt,
                             copied->bytes + (stored != nullptr ? stored->bytes : 0)});
            if ((bytes += batch.back().bytes) < 4 * BatchLimit().bytes) continue;
            put_back(std::exchange(batch, {}));
            bytes = 0;
        }
        if (!batch.empty()) put_back(batch);
    }

    [[nodiscard]] bool may_be_lost(bool was_removed) const {
        if (!is_row || layout_.is_history() || run_.replaces()) return true;
        return !was_removed && (lacks_records() || run_.was_accepted_since_copy());
    }

    /// Tells whether the copy's record counts for more than a stored one that differs from it.
    [[nodiscard]] bool is_outranked(std::int64_t stored_seq, bool is_sealed, bool is_sealed_in_copy) const {
        const bool could_change = is_row || !is_sealed_in_copy;
        if (could_change && stored_seq > copy_->state.seq && stored_seq <= run_.state.seq) return false;
        if (!is_sealed && !is_sealed_in_copy) return true;
        const ArchiveChecksum found = (is_row ? run_.before.rows : run_.before.versions).sealed;
        return copy_->is_sound(part) && (found != recorded_ || run_.was_accepted_since_copy());
    }

    void note_surplus(const RecordTrace& stored, bool shares_its_id) {
        const bool is_foreign = shares_its_id || stored.locator.id <= 0 || stored.locator.id > last_id_;
        if (run_.replaces() || (stored.sealed.count == 0 && is_foreign)) return surplus_.add(stored);
        if (copy_ != nullptr && stored.sealed.count > 0 && (is_foreign || stored.seq <= copy_->state.seq))
            sealed_surplus_.add(stored);
    }

    /// Nothing is dropped unless the recorded counts and checksums prove that gmsync never wrote it.
    void drop_surplus() {
        if (surplus_.locators.size() + sealed_surplus_.locators.size() == 0) return;
        PartTally left = tally_part(run_.table, part);
        left.sealed -= sealed_surplus_.checksum;
        const auto drop_all = [&](Surplus& surplus) {
            run_.result.dropped.*count += surplus.locators.size();
            surplus.locators.for_each_batch([&](std::span<const RowLocator> batch) { drop(batch); });
        };
        if (run_.replaces()) return drop_all(surplus_);
        if (run_.was_state_lost) return;
        if (left.current - surplus_.locators.size() >= run_.recorded.live_rows) drop_all(surplus_);
        if (left.sealed == recorded_) drop_all(sealed_surplus_);
    }

    void put_back(std::span<const MergeCandidate> batch) {
        std::vector<RowLocator> in_copy;
        std::vector<RowLocator> in_warehouse;
        for (const MergeCandidate& candidate : batch) {
            in_copy.push_back(candidate.in_copy);
            if (candidate.stored) in_warehouse.push_back(*candidate.stored);
        }
        const std::vector<Record> stored = fetch(run_.table, in_warehouse);
        std::vector<Record> lost;
        std::vector<Record> records;
        std::vector<RowLocator> replaced;
        for (Record& record : fetch(copy_->table, in_copy)) {
            conformer_.conform(record);
            const auto old =
                std::ranges::lower_bound(stored, record.id, {}, [](const Record& other) { return other.id; });
            if (old == stored.end() || old->id != record.id) {
                lost.push_back(std::move(record));
            } else if (overwrites(record, *old)) {
                replaced.push_back(old->locator());
                records.push_back(std::move(record));
            }
        }
        if constexpr (is_row) {
            const auto is_live = [](const StoredRow& row) { return !row.tombstone; };
            if (!run_.replaces() && run_.state.last_row_id > copy_->state.last_row_id)
                leave_out_rows_loaded_again(run_, lost, copy_->state.last_row_id, is_live);
            note_rows_before_horizon(lost);
        }
        for (Record& record : lost) {
            const bool is_current = checksum_of(record).count == 0;
            outdated_ += is_current && run_.recorded.seq > copy_->state.seq ? 1 : 0;
            records.push_back(std::move(record));
        }
        run_.result.counts.*count += std::ssize(records);
        if (run_.transaction == nullptr || records.empty()) return;
        drop(replaced);
        if constexpr (is_row) {
            run_.transaction->editor().put_rows(records);
        } else {
            run_.transaction->editor().put_versions(records);
        }
    }

    /// Turns the copy's record into what is to be stored in place of `old`, and returns false if `old` stays.
    bool overwrites(Record& record, const Record& old) {
        if (run_.was_erased_since_copy()) keep_masked_values(record.values, old.values, layout_);
        if (comparable_digest(record) == comparable_digest(old)) return false;
        if (run_.replaces()) return true;
        if constexpr (is_row) {
            const Fingerprint actual = fingerprinter_.compute(record.values);
            const bool is_another_row = conformer_.keeps_fingerprints() && actual.key == record.fingerprint.key &&
                                        old.fingerprint.key != actual.key &&
                                        old.fingerprint.key == fingerprinter_.compute(old.values).key;
            if (is_another_row) throw Error(Fault::Failed, msg::copy_has_other_changes());
            // No checksum covers a live row of the copy, but its fingerprint does.
            if (!record.tombstone && actual.content != record.fingerprint.content) return false;
        }
        if (is_outranked(old.seq, checksum_of(old).count > 0, checksum_of(record).count > 0)) return true;
        if (!has_true_values(record, old)) return false;
        Values values = std::move(record.values);
        record = old;
        record.values = std::move(values);
        return true;
    }

    /// A record that has only gone, or closed, since the copy should still have the values that it had there.
    bool has_true_values(const Record& copied, const Record& old) {
        if (copied.values == old.values) return false;
        if constexpr (is_row) {
            return fingerprinter_.compute(copied.values).content == old.fingerprint.content &&
                   fingerprinter_.compute(old.values).content != old.fingerprint.content;
        } else {
            return !old.is_open() && copy_->state.layout.version == layout_.version &&
                   run_.state.spec.unversioned.empty() && run_.before.versions.sealed != recorded_;
        }
    }

    void note_rows_before_horizon(std::span<const StoredRow> rows) {
        if (layout_.horizon == copy_->state.layout.horizon) return;
        older_than_horizon_ += std::ranges::count_if(rows, [&](const StoredRow& row) {
            return !row.tombstone && row.fingerprint.birth() && row.fingerprint.born < layout_.horizon;
        });
    }

    RecoveryRun& run_;
    const Layout& layout_;
    const TableCopy* copy_;  ///< null if there is none, or it has no such part
    RecordConformer conformer_;
    Fingerprinter fingerprinter_;
    RowId last_id_;
    ArchiveChecksum recorded_;
    ProgressCounter counter_;
    Partitions<RecordTrace> traces_{Budget().chunk_bytes};
    Surplus surplus_;
    Surplus sealed_surplus_;
    std::int64_t outdated_ = 0;
    std::int64_t older_than_horizon_ = 0;
};

}  // namespace

void leave_out_rows_loaded_again(const RecoveryRun& run, std::vector<StoredRow>& lost, RowId after_id,
                                 const std::function<bool(const StoredRow&)>& may_be_loaded_again) {
    std::vector<Hash> keys;
    for (const StoredRow& row : lost) {
        if (may_be_loaded_again(row)) keys.push_back(row.fingerprint.key);
    }
    std::multimap<Hash, Fingerprint> newer;
    for (const Presence presence : {Presence::Live, Presence::Gone}) {
        for (const StoredFingerprint& row : run.table.rows().lookup(presence, keys)) {
            if (row.id > after_id) newer.emplace(row.fingerprint.key, row.fingerprint);
        }
    }
    std::erase_if(lost, [&](const StoredRow& row) {
        const auto [first, last] = newer.equal_range(row.fingerprint.key);
        const auto match = std::find_if(first, last, [&](const auto& entry) {
            return is_return(entry.second, row.fingerprint, identity_of(run.state.layout));
        });
        if (match == last || !may_be_loaded_again(row)) return false;
        // Without a key, equal rows are several rows, and each accounts for one.
        newer.erase(match);
        return true;
    });
}

std::int64_t merge_records(RecoveryRun& run, Part part) {
    if (part == Part::Rows) return RecordMerge<StoredRow>(run).merge();
    return run.state.layout.zipper == ZipperState::None ? 0 : RecordMerge<Version>(run).merge();
}

}  // namespace gmsync
