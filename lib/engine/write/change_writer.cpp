#include "engine/write/change_writer.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/common/partitions.hpp"
#include "engine/write/replaced_rows.hpp"
#include "policy/changes.hpp"
#include "policy/fingerprint.hpp"
#include "policy/folding.hpp"
#include "policy/privacy/column_policy.hpp"

namespace gmsync {
namespace {

template <typename Wanted>
std::vector<Hash> keys_of(const std::vector<Change>& changes, const Wanted& wanted) {
    std::vector<Hash> keys;
    for (const Change& change : changes) {
        if (wanted(change.op)) keys.push_back(change.fingerprint.key);
    }
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    return keys;
}

}  // namespace

ChangeWriter::ChangeWriter(TableTransaction& transaction, TableState& state, RowCounts& counts,
                           std::optional<ColumnId> cursor, const Zone& zone, const RunWindow& window, Instant now,
                           Effect effect)
    : transaction_(transaction),
      state_(state),
      counts_(counts),
      cursor_(cursor),
      zone_(zone),
      window_(window),
      stamp_{state.seq + 1, now},
      effect_(effect),
      editor_(transaction, state),
      events_(transaction, state, now, effect),
      rewind_rule_(state, transaction.state() ? transaction.state()->layout : state.layout, zone, window.now) {}

void ChangeWriter::append(const RowBatch& rows, std::span<const Fingerprint> fingerprints) {
    std::vector<Change> changes(fingerprints.size());
    for (std::uint32_t row = 0; row < changes.size(); ++row) {
        changes[row] = {.op = Op::Insert, .row = row, .fingerprint = fingerprints[row]};
        count(changes[row]);
    }
    if (state_.layout.zipper == ZipperState::On) place_versions(rows, changes, {}, {});
    if (effect_ == Effect::Write) transaction_.changes().append(rows, changes, stamp_);
    events_.record_read(rows, changes);
}

void ChangeWriter::write(const RowBatch& rows, std::vector<Change>& changes, std::vector<SourceCommit> source_commits) {
    if (state_.gone.count > 0) find_returns(changes);
    keep_rewound_rows(rows, changes, source_commits);
    if (!state_.spec.unversioned.empty() && state_.layout.zipper == ZipperState::On) spare_unversioned(rows, changes);
    editor_.skip_taken_ids();
    std::vector<RowId> ids_in_batch(rows.rows());
    for (Change& change : changes) {
        if (change.replaces) change.id = ids_in_batch[*change.replaces];
        count(change);
        if (traits(change.op).carries_row) ids_in_batch[change.row] = change.id;
    }
    if (state_.layout.zipper == ZipperState::On) {
        // A comparison fills every row once after a change of columns, but the log may fill one row all day.
        const std::vector<Hash> keys =
            keys_of(changes, [&](Op op) { return traits(op).has_version_boundary() || !source_commits.empty(); });
        place_versions(rows, changes, transaction_.zipper().last_versions(keys, stamp_.seq), source_commits);
    }
    if (effect_ == Effect::DryRun) return;
    events_.record(rows, changes, source_commits);
    editor_.apply(rows, changes, stamp_);
}

void ChangeWriter::write_unseen(const RowBatch& rows, std::vector<Change>& changes) {
    if (state_.gone.count > 0) find_returns(changes);
    // Two open versions must not share a key, so a row under a key that is still live waits if there is a zipper.
    std::erase_if(changes, [&](const Change& change) {
        return change.op != Op::Insert || (change.takes_key && state_.layout.zipper == ZipperState::On);
    });
    if (!changes.empty()) write(rows, changes);
}

std::vector<Incident> ChangeWriter::incidents() const {
    std::vector<Incident> found;
    for (const Incident& incident : {deleted_, rewound_}) {
        if (incident.rows > 0) found.emplace_back(incident).found_at = stamp_.time;
    }
    return found;
}

/// Turns each change that would overwrite a history row with an older one into an insert beside it.
void ChangeWriter::keep_rewound_rows(const RowBatch& rows, std::vector<Change>& changes,
                                     std::vector<SourceCommit>& source_commits) {
    const auto is_concerned = [&](Op op) { return rewind_rule_.concerns(op); };
    if (std::ranges::none_of(changes, is_concerned, &Change::op)) return;
    ReplacedRows replaced(transaction_, state_.layout, rows, changes, is_concerned);
    const std::vector<ColumnId> columns = state_.layout.live_columns();

    std::vector<StoredRow> already_gone;
    const std::vector<Change> given = std::exchange(changes, {});
    const std::vector<SourceCommit> given_commits = std::exchange(source_commits, {});
    for (std::size_t i = 0; i < given.size(); ++i) {
        const Change& change = given[i];
        const auto add = [&](const Change& kept) {
            changes.push_back(kept);
            if (!given_commits.empty()) source_commits.push_back(given_commits[i]);
        };
        std::optional<StoredRow> old = is_concerned(change.op) ? replaced.take(change) : std::nullopt;
        const bool was_rewound = old && old->tombstone && old->tombstone->reason == name_of(GoneReason::Rewound);
        const bool is_rewound =
            old && !was_rewound &&
            rewind_rule_.is_rewound(change.op, old->values,
                                    as_values(rows, change.row, columns, state_.layout.columns.size())) &&
            (change.replaces || is_as_written(*old));
        if (!was_rewound && !is_rewound) {
            add(change);
            continue;
        }

        if (change.replaces) old->fingerprint = Fingerprinter(state_.layout, zone_).compute(old->values);
        if (is_rewound) rewound_.add_row(old->fingerprint.birth());
        if (!old->tombstone) {
            add({.op = Op::Gone,
                 .reason = GoneReason::Rewound,
                 .replaces = change.replaces,
                 .id = change.id,
                 .stored_key = change.stored_key,
                 .fingerprint = old->fingerprint});
        } else if (is_rewound) {
            already_gone.push_back(std::move(*old));
        }
        add({.op = Op::Insert, .takes_key = true, .row = change.row, .fingerprint = change.fingerprint});
    }

    if (already_gone.empty() || effect_ == Effect::DryRun) return;
    std::vector<StoredRow> relabelled = already_gone;
    for (StoredRow& row : relabelled) {
        row.tombstone->reason = name_of(GoneReason::Rewound);
        row.seq = stamp_.seq;
    }
    editor_.replace(already_gone, relabelled);
}

/// Turns each update into a fill if it changes an unversioned column, and beside those only the row's stamps.
void ChangeWriter::spare_unversioned(const RowBatch& rows, std::vector<Change>& changes) {
    ReplacedRows replaced(transaction_, state_.layout, rows, changes, [](Op op) { return op == Op::Update; });
    const std::vector<ColumnId> columns = state_.layout.live_columns();
    const std::vector<Versioning> versioning = versioning_of(state_.spec, state_.layout);
    for (Change& change : changes) {
        const std::optional<StoredRow> old = change.op == Op::Update ? replaced.take(change) : std::nullopt;
        if (!old) continue;
        std::set<Versioning> changed;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (old->values[columns[i]] != rows.at(change.row, i)) changed.insert(versioning[i]);
        }
        if (changed.contains(Versioning::Never) && !changed.contains(Versioning::Always)) change.op = Op::Fill;
    }
}

/// A live row that someone has altered in the warehouse proves no rewind. After a change of columns it cannot be told.
bool ChangeWriter::is_as_written(const StoredRow& row) const {
    if (row.tombstone || transaction_.state().value().layout.version != state_.layout.version) return true;
    return Fingerprinter(state_.layout, zone_).compute(row.values).content == row.fingerprint.content;
}

void ChangeWriter::find_returns(std::vector<Change>& changes) {
    const std::vector<Hash> keys = keys_of(changes, [](Op op) { return op == Op::Insert; });
    std::multimap<Hash, StoredFingerprint> gone;
    std::vector<StoredFingerprint> found = transaction_.rows().lookup(Presence::Gone, keys);
    // A rewound row matches too, so the one that was archived last comes first.
    std::ranges::sort(found, std::greater(), &StoredFingerprint::id);
    for (const StoredFingerprint& row : found) gone.emplace(row.fingerprint.key, row);
    for (Change& change : changes) {
        if (change.op != Op::Insert) continue;
        const auto [first, last] = gone.equal_range(change.fingerprint.key);
        const auto match = std::find_if(first, last, [&](const auto& entry) {
            const ComparedRow stored{.fingerprint = entry.second.fingerprint, .presence = Presence::Gone};
            return decide(ComparedRow{change.fingerprint}, stored, identity_of(state_.layout), state_.layout.kind).op ==
                   Op::Revive;
        });
        if (match == last) continue;
        change.op = Op::Revive;
        change.id = match->second.id;
        change.stored_key = match->first.first;
        gone.erase(match);
    }
}

void ChangeWriter::count(Change& change) {
    const OpTraits op = traits(change.op);
    if (op.counted_in == nullptr) return;
    state_.seq = stamp_.seq;
    state_.live_rows += op.live_rows;
    ++(counts_.*op.counted_in);
    if (op.inserts_row) change.id = ++state_.last_row_id;

    // A history table without a time column cannot tell its purge from a deletion.
    if (!state_.layout.age) return;
    const std::optional<WallTime> born = change.fingerprint.birth();
    if (op.inserts_row && born <= window_.now) newest_birth_ = std::max(newest_birth_, born);
    if (op.removes_row && change.reason == GoneReason::Deleted) deleted_.add_row(born);
}

void ChangeWriter::place_versions(const RowBatch& rows, std::vector<Change>& changes,
                                  const std::map<Hash, LastVersion>& last_versions,
                                  std::span<const SourceCommit> source_commits) {
    const std::size_t cursor = cursor_ ? position_of(*cursor_, state_.layout.live_columns()) : 0;
    LoggedBoundaries logged(window_, state_.layout);
    for (std::size_t i = 0; i < changes.size(); ++i) {
        Change& change = changes[i];
        const OpTraits op = traits(change.op);
        const auto found = last_versions.find(change.fingerprint.key);
        const auto last = found == last_versions.end() ? std::nullopt : std::optional(found->second.boundary);
        if (last && found->second.open_row == change.id) change.open_since = found->second.open_since;
        if (!op.has_version_boundary()) continue;
        if (source_commits.empty()) {
            const bool stamped = cursor_ && op.carries_row && !change.takes_key;
            change.boundary = version_boundary(
                stamped ? read_believable_stamp(rows.at(change.row, cursor), zone_) : std::nullopt, window_, last);
        } else {
            change.boundary = logged.next(change, zone_.wall(source_commits[i].time), source_commits[i].ordinal, last);
        }
        counts_.closed += op.closes_version ? 1 : 0;
        counts_.opened += op.opens_version ? 1 : 0;
    }
    // Versions are numbered in the order in which they are written, so that each goes at the end of its table.
    for (const std::size_t index : order_by_row(changes)) {
        if (traits(changes[index].op).opens_version) changes[index].version_id = ++state_.last_version_id;
    }
}

void ChangeWriter::start_zipper(const TableState& last, std::size_t chunk_bytes) {
    // A version that was open through a pause is closed at the last run, so its successor starts there.
    align_zipper(last.checkpoint.business_time, last.layout.zipper == ZipperState::Paused ? std::nullopt : cursor_,
                 chunk_bytes);
    // Those versions get a seq of their own, so that this run's changes count as coming after them.
    ++stamp_.seq;
}

void ChangeWriter::repair_zipper(std::size_t chunk_bytes) {
    if (state_.layout.zipper == ZipperState::On) align_zipper(window_.zipper_time(), std::nullopt, chunk_bytes);
}

void ChangeWriter::align_zipper(WallTime time, std::optional<ColumnId> stamp, std::size_t chunk_bytes) {
    const std::vector<ColumnId> columns{stamp.value_or(0)};
    Partitions<FirstVersion> pending(chunk_bytes);
    transaction_.rows().scan_values(
        Presence::Live, columns, [&](const RowBatch& values, std::span<const StoredFingerprint> rows) {
            for (std::size_t row = 0; row < rows.size(); ++row) {
                const auto stamped = stamp ? read_believable_stamp(values.at(row, 0), zone_) : std::nullopt;
                pending.append(
                    {rows[row], version_boundary(stamped, {.now = time}, std::nullopt), ++state_.last_version_id});
            }
        });
    state_.seq = stamp_.seq;
    counts_.closed += editor_.close_outdated_versions(time, stamp_);
    pending.take_each([&](std::span<const FirstVersion> piece) {
        counts_.opened += transaction_.zipper().open_versions(piece, stamp_);
    });
}

void ChangeWriter::rehash(Presence presence, std::size_t chunk_bytes) {
    if (effect_ == Effect::DryRun) return;
    Fingerprinter fingerprinter(state_.layout, zone_);
    Partitions<Change> pending(chunk_bytes);
    transaction_.rows().scan_values(
        presence, state_.layout.live_columns(), [&](const RowBatch& values, std::span<const StoredFingerprint> rows) {
            for (std::size_t row = 0; row < rows.size(); ++row) {
                const Fingerprint fingerprint = fingerprinter.compute(values, row);
                const Fingerprint& old = rows[row].fingerprint;
                // A gone row needs its fingerprint only to be recognised if it returns.
                const bool will_do =
                    fingerprint.born == old.born && is_return(fingerprint, old, identity_of(state_.layout));
                if (presence == Presence::Gone ? will_do : fingerprint == old) continue;
                pending.append(
                    {.op = Op::Rehash, .id = rows[row].id, .stored_key = old.key.first, .fingerprint = fingerprint});
            }
        });
    pending.take_each([&](std::span<const Change> piece) { editor_.apply(RowBatch(), piece, stamp_); });
}

}  // namespace gmsync
