#include "engine/change_writer.hpp"

#include <algorithm>

#include "engine/partitions.hpp"
#include "policy/fingerprint.hpp"
#include "policy/pairing.hpp"

namespace gmsync {
namespace {

template <typename Wanted>
std::vector<Hash> keys_of(const std::vector<Change>& changes, const Wanted& wanted) {
    std::vector<Hash> keys;
    for (const Change& change : changes) {
        if (wanted(change.op)) keys.push_back(change.print.key);
    }
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    return keys;
}

bool has_boundary(Op op) {
    return opens_version(op) || closes_version(op);
}

Identity identity_of(const Layout& layout) {
    return layout.created ? Identity::KeyAndBirth : Identity::Key;
}

}  // namespace

ChangeWriter::ChangeWriter(Load& load, TableState& state, RowCounts& counts, std::optional<ColumnId> cursor,
                           const Zone& zone, const RunWindow& window, Instant now, Effect effect)
    : load_(load),
      state_(state),
      counts_(counts),
      cursor_(cursor),
      zone_(zone),
      window_(window),
      stamp_{state.seq + 1, now},
      effect_(effect) {}

void ChangeWriter::append(const RowBatch& rows, std::span<const Print> prints) {
    std::vector<Change> changes(prints.size());
    for (std::uint32_t row = 0; row < changes.size(); ++row) {
        changes[row] = {.op = Op::Insert, .row = row, .print = prints[row]};
        count(changes[row]);
    }
    if (state_.layout.zipper == ZipperState::On) place_versions(rows, changes, {});
    if (effect_ == Effect::Write) load_.append(rows, changes, stamp_);
}

void ChangeWriter::write(const RowBatch& rows, std::vector<Change>& changes) {
    if (state_.gone_rows > 0) find_returns(changes);
    for (Change& change : changes) count(change);
    if (state_.layout.zipper == ZipperState::On) {
        place_versions(rows, changes, load_.last_boundaries(keys_of(changes, has_boundary), stamp_.seq));
    }
    if (effect_ == Effect::Write) load_.apply(rows, changes, stamp_);
}

void ChangeWriter::find_returns(std::vector<Change>& changes) {
    const std::vector<Hash> keys = keys_of(changes, [](Op op) { return op == Op::Insert; });
    std::multimap<Hash, Held> gone;
    for (const Held& row : load_.lookup(Presence::Gone, keys)) gone.emplace(row.print.key, row);
    for (Change& change : changes) {
        if (change.op != Op::Insert) continue;
        const auto [first, last] = gone.equal_range(change.print.key);
        const auto match = std::find_if(first, last, [&](const auto& entry) {
            return is_return(change.print, entry.second.print, identity_of(state_.layout));
        });
        if (match == last) continue;
        change.op = Op::Revive;
        change.id = match->second.id;
        change.held_key = match->first.first;
        gone.erase(match);
    }
}

void ChangeWriter::count(Change& change) {
    if (change.op != Op::Reprint) state_.seq = stamp_.seq;
    switch (change.op) {
    case Op::Insert:
        change.id = ++state_.last_row_id;
        ++state_.live_rows;
        ++counts_.inserted;
        break;
    case Op::Revive:
        --state_.gone_rows;
        ++state_.live_rows;
        ++counts_.inserted;
        break;
    case Op::Update:
    case Op::Fill: ++counts_.updated; break;
    case Op::Gone:
        --state_.live_rows;
        state_.gone_rows += state_.layout.is_history() ? 1 : 0;
        ++counts_.gone;
        break;
    case Op::Reprint: break;
    }
}

void ChangeWriter::place_versions(const RowBatch& rows, std::vector<Change>& changes,
                                  const std::map<Hash, WallTime>& last_boundaries) {
    const std::size_t cursor = cursor_ ? position_of(*cursor_, state_.layout.live_columns()) : 0;
    for (Change& change : changes) {
        if (!has_boundary(change.op)) continue;
        const auto last = last_boundaries.find(change.print.key);
        const bool stamped = cursor_ && carries_row(change.op) && !change.takes_key;
        change.boundary =
            version_boundary(stamped ? read_stamp(rows.at(change.row, cursor), zone_) : std::nullopt, window_,
                             last == last_boundaries.end() ? std::nullopt : std::optional(last->second));
        counts_.closed += closes_version(change.op) ? 1 : 0;
        if (!opens_version(change.op)) continue;
        change.version_id = ++state_.last_version_id;
        ++counts_.opened;
    }
}

void ChangeWriter::start_zipper(const TableState& last, std::size_t chunk_bytes) {
    const RunWindow then{.now = last.checkpoint.business_time};
    const bool resumed = last.layout.zipper == ZipperState::Paused;
    const std::vector<ColumnId> columns{cursor_.value_or(0)};
    Partitions<FirstVersion> pending(chunk_bytes);
    load_.scan_rows(Presence::Live, columns, [&](const RowBatch& values, std::span<const Held> rows) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            // A version that was open through the pause is closed at the last run, so its successor starts there.
            const auto stamp = cursor_ && !resumed ? read_stamp(values.at(row, 0), zone_) : std::nullopt;
            pending.append({rows[row], version_boundary(stamp, then, std::nullopt), ++state_.last_version_id});
        }
    });
    // It is a commit's worth of its own, so that the changes of this run count as coming after it.
    const CommitStamp stamp = stamp_;
    state_.seq = stamp_.seq++;
    if (effect_ == Effect::DryRun) {
        counts_.opened += static_cast<std::int64_t>(resumed ? 0 : pending.size());
        return;
    }
    counts_.closed += load_.close_outdated_versions(then.now, stamp);
    for (std::size_t piece = 0; piece < pending.count(); ++piece) {
        counts_.opened += load_.open_versions(pending.take(piece), stamp);
    }
}

void ChangeWriter::reprint_gone_rows(std::size_t chunk_bytes) {
    if (state_.gone_rows == 0 || effect_ == Effect::DryRun) return;
    const Recipe recipe = Recipe::of(state_.layout);
    Printer printer(recipe, recipe.content, zone_);
    Partitions<Change> pending(chunk_bytes);
    load_.scan_rows(Presence::Gone, recipe.content, [&](const RowBatch& values, std::span<const Held> rows) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const Print print = printer.print(values, row);
            const Print& stored = rows[row].print;
            if (print.born == stored.born && is_return(print, stored, identity_of(state_.layout))) continue;
            pending.append({.op = Op::Reprint, .id = rows[row].id, .held_key = stored.key.first, .print = print});
        }
    });
    for (std::size_t piece = 0; piece < pending.count(); ++piece) load_.apply(RowBatch(), pending.take(piece), stamp_);
}

}  // namespace gmsync
