#include <algorithm>

#include "engine/archive/recovery/recovery_run.hpp"
#include "engine/common/budget.hpp"
#include "engine/write/change_writer.hpp"
#include "policy/floor.hpp"
#include "policy/pruning.hpp"
#include "policy/restoring.hpp"
#include "ports/record_editor.hpp"

namespace gmsync {
namespace {

/// Stands for a version, or for a row.
struct ZipperTrace {
    RowId row;
    RowLocator locator;
    Hash key;
    WallTime start;
    WallTime end;
    std::int64_t seq;
    std::size_t bytes;
    bool is_row;
    bool is_current;  ///< live, or open
    bool is_well_formed;
};

ZipperTrace trace_of(const Version& version) {
    Version formed{.start = version.start, .end = version.end, .state = version.state, .day = version.day};
    if (!is_well_formed(formed)) make_well_formed(formed);
    return {version.row, version.locator(), version.key, formed.start,     formed.end,
            version.seq, bytes_of(version), false,       formed.is_open(), is_well_formed(version)};
}

class ZipperMend {
public:
    explicit ZipperMend(RecoveryRun& run) : run_(run), layout_(run.state.layout), fingerprinter_(layout_, run.zone) {}

    std::int64_t mend() {
        order_versions();
        if (layout_.zipper != ZipperState::On) return faults_;
        pair_with_rows();
        if (unaligned_ == 0 || run_.transaction == nullptr) return faults_ + unaligned_;
        align_with_rows();
        order_versions();
        return faults_ + unaligned_;
    }

private:
    void scan_traces(const std::function<void(const ZipperTrace&)>& sink) const {
        run_.table.history().scan_versions({.order = VersionOrder::Any},
                                           [&](Version&& version) { sink(trace_of(version)); });
    }

    /// Makes each version well-formed, and ends it where the next of its key starts.
    void order_versions() {
        Partitions<ZipperTrace> by_key(Budget().chunk_bytes);
        scan_traces([&](const ZipperTrace& trace) { by_key.add(partition_of(trace.key), trace); });
        by_key.take_each([&](std::vector<ZipperTrace> traces) {
            const auto line = [&](const ZipperTrace& trace) {
                return std::pair(trace.key, layout_.may_share_keys() ? trace.row : 0);
            };
            std::ranges::sort(traces, {}, [&](const ZipperTrace& trace) {
                return std::tuple(line(trace), trace.start, trace.end, trace.locator.id);
            });
            LocatorList faulty;
            std::map<RowId, WallTime> ends;
            for (std::size_t i = 0; i < traces.size(); ++i) {
                const ZipperTrace& trace = traces[i];
                const bool overlaps =
                    i + 1 < traces.size() && line(traces[i + 1]) == line(trace) && trace.end > traces[i + 1].start;
                if (overlaps) ends[trace.locator.id] = traces[i + 1].start;
                if (overlaps || !trace.is_well_formed) faulty.add(trace.locator, trace.bytes);
            }
            faults_ += faulty.size();
            if (run_.transaction != nullptr)
                faulty.for_each_batch([&](std::span<const RowLocator> batch) { reform(batch, ends); });
        });
    }

    void reform(std::span<const RowLocator> batch, const std::map<RowId, WallTime>& ends) const {
        std::vector<Version> versions = fetch_versions(run_.table, batch);
        for (Version& version : versions) {
            const bool was_open = version.is_open();
            if (!is_well_formed(version)) make_well_formed(version);
            if (const auto end = ends.find(version.id); end != ends.end()) cut_version(version, end->second);
            if (was_open && !version.is_open()) version.seq = run_.next_seq();
        }
        run_.transaction->editor().drop_versions(batch);
        run_.transaction->editor().put_versions(versions);
    }

    void pair_with_rows() {
        Partitions<ZipperTrace> by_row(Budget().chunk_bytes);
        const auto add = [&](const ZipperTrace& trace) { by_row.add(partition_of({trace.row}), trace); };
        scan_traces(add);
        run_.table.rows().scan_rows({}, [&](StoredRow&& row) {
            add({.row = row.id,
                 .locator = row.locator(),
                 .seq = row.seq,
                 .is_row = true,
                 .is_current = !row.tombstone});
        });
        Partitions<RowId> removed(Budget().chunk_bytes);
        if (!run_.replaces())
            run_.table.exports().scan_removed(0, [&](RowId id) { removed.add(partition_of({id}), id); });
        for (std::size_t partition = 0; partition < key_partitions; ++partition) {
            std::vector<RowId> ids = removed.take(partition);
            std::ranges::sort(ids);
            pair_partition(by_row.take(partition), ids);
        }
    }

    void pair_partition(std::vector<ZipperTrace> traces, std::span<const RowId> removed) {
        std::ranges::sort(traces, {},
                          [](const ZipperTrace& trace) { return std::tuple(trace.row, trace.is_current, trace.end); });
        LocatorList newer_than_rows;
        std::map<RowId, RowLocator> outdated_rows;
        for (auto next = traces.begin(); next != traces.end();) {
            const ZipperTrace* row = nullptr;
            const ZipperTrace* last = nullptr;
            for (const RowId id = next->row; next != traces.end() && next->row == id; ++next)
                (next->is_row ? row : last) = &*next;
            if (run_.lacked_rows() && last != nullptr && tells_more_than_row(*last, row, removed)) {
                newer_than_rows.add(last->locator, 2 * last->bytes);
                if (row != nullptr) outdated_rows[row->row] = row->locator;
                continue;
            }
            const bool is_live = row != nullptr && row->is_current;
            const bool is_open = last != nullptr && last->is_current;
            unaligned_ +=
                is_live != is_open || (is_live && (row->seq > last->seq || row->locator.key != last->locator.key)) ? 1
                                                                                                                   : 0;
        }
        newer_than_rows.for_each_batch([&](std::span<const RowLocator> batch) { rebuild_rows(batch, outdated_rows); });
    }

    [[nodiscard]] bool tells_more_than_row(const ZipperTrace& last, const ZipperTrace* row,
                                           std::span<const RowId> removed) const {
        if (row != nullptr) return last.seq > row->seq && (row->is_current || last.is_current);
        return last.is_current ? !std::ranges::binary_search(removed, last.row) : layout_.is_history();
    }

    /// Gives each row the values of its last version. If that is closed, the row is gone.
    void rebuild_rows(std::span<const RowLocator> batch, const std::map<RowId, RowLocator>& outdated_rows) {
        std::vector<Version> versions = fetch_versions(run_.table, batch);
        std::vector<RowLocator> locators;
        for (const Version& version : versions) {
            if (outdated_rows.contains(version.row)) locators.push_back(outdated_rows.at(version.row));
        }
        std::vector<StoredRow> stored = fetch_rows(run_.table, locators);
        locators.clear();
        std::vector<StoredRow> rows;
        std::vector<StoredRow> lost;
        for (Version& version : versions) {
            StoredRow row = row_of(std::move(version));
            const StoredRow* old = find_row(stored, row.id);
            if (old != nullptr && !old->tombstone && !row.tombstone && old->values == row.values) continue;
            if (old != nullptr) locators.push_back(old->locator());
            const bool is_kept =
                !row.tombstone ||
                (layout_.is_history() && !(layout_.horizon && is_pruned(row, run_.state, *layout_.horizon, run_.zone)));
            if (is_kept) (old != nullptr ? rows : lost).push_back(std::move(row));
        }
        leave_out_rows_loaded_again(run_, lost, 0,
                                    [&](const StoredRow& row) { return row.tombstone && !layout_.key.empty(); });
        faults_ += std::ssize(locators) + std::ssize(lost);
        run_.result.counts.rows += std::ssize(lost);
        std::ranges::move(lost, std::back_inserter(rows));
        if (run_.transaction == nullptr) return;
        run_.transaction->editor().drop_rows(locators);
        if (!rows.empty()) run_.transaction->editor().put_rows(rows);
    }

    StoredRow row_of(Version version) {
        StoredRow row{version.row, fingerprinter_.compute(version.values), version.seq, {}, std::move(version.values)};
        if (version.is_open()) return row;
        const GoneReason reason = logged_gone_reason(
            row.fingerprint, effective_retention(run_.state.spec.retention, run_.state.seen_retention), version.end,
            [] { return std::nullopt; });
        row.tombstone = Tombstone{run_.zone.instant(version.end), std::string(name_of(reason))};
        return row;
    }

    /// The changes whose versions were lost are dated at the last run, by which they had happened.
    void align_with_rows() {
        TableState aligned = run_.state;
        RowCounts counts;
        const WallTime last_run = aligned.checkpoint.business_time;
        ChangeWriter(*run_.transaction, aligned, counts, std::nullopt, run_.zone, {.now = last_run},
                     aligned.checkpoint.clock.now, Effect::Write)
            .repair_zipper(Budget().list_chunk_bytes());
        run_.state.last_version_id = aligned.last_version_id;
    }

    RecoveryRun& run_;
    const Layout& layout_;
    Fingerprinter fingerprinter_;
    std::int64_t faults_ = 0;
    std::int64_t unaligned_ = 0;  ///< live rows without their open version, and open versions without their row
};

}  // namespace

std::int64_t mend_zipper(RecoveryRun& run) {
    return run.state.layout.zipper == ZipperState::None ? 0 : ZipperMend(run).mend();
}

}  // namespace gmsync
