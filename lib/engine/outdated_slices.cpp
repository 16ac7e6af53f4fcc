#include "engine/outdated_slices.hpp"

#include "policy/datasets.hpp"

namespace gmsync {
namespace {

/// As the commits have counted them, which they do not for a paused zipper.
std::optional<std::int64_t> recorded_rows(const TableState& state, Part part) {
    if (part == Part::Versions && state.layout.zipper != ZipperState::On) return std::nullopt;
    return state.live_rows + (part == Part::Rows ? state.gone.count : state.closed.count);
}

std::int64_t rows_in(const Census& census, const Slice& slice) {
    const auto found = census.find(slice);
    return found == census.end() ? 0 : found->second;
}

void add_slices(std::set<Slice>& slices, const Census& census) {
    for (const auto& [slice, rows] : census) {
        if (rows > 0) slices.insert(slice);
    }
}

/// Those that later commits wrote to, and those that their rows most likely left.
std::set<Slice> touched_slices(TableReader& table, Part part, const Census& held, std::int64_t after_seq) {
    std::set<Slice> touched;
    add_slices(touched, table.census(part, {.after_seq = after_seq}));
    const auto left = [&](const Slice& slice) {
        if (rows_in(held, slice) > 0) touched.insert(slice);
    };
    if (part == Part::Rows) {
        table.scan_removed(after_seq, [&](RowId id) { left({.first_id = Slice::first_id_for(id)}); });
        return touched;
    }
    table.scan_versions({.order = VersionOrder::Any, .portion = {.after_seq = after_seq}}, [&](Version&& version) {
        if (version.opened_seq <= after_seq) left({VersionState::Active, end_of_time, Slice::first_id_for(version.id)});
    });
    return touched;
}

std::set<Slice> outdated_part(TableReader& table, Part part, const Census& held, std::int64_t after_seq) {
    std::set<Slice> outdated = touched_slices(table, part, held, after_seq);
    Census expected = held;
    for (const Slice& slice : outdated) expected[slice] = total_of(table.census(part, {slice}));
    // A slice that nothing wrote to can only have lost rows, to pruning or to another slice, so the total tells.
    if (total_of(expected) == recorded_rows(table.state().value(), part)) return outdated;
    const Census actual = table.census(part, {});
    for (const Census* side : {&held, &actual}) {
        for (const auto& entry : *side) {
            if (rows_in(held, entry.first) != rows_in(actual, entry.first)) outdated.insert(entry.first);
        }
    }
    return outdated;
}

std::set<Slice> outdated_increment(TableReader& table, const Census& held, std::optional<std::int64_t> after_seq) {
    std::set<Slice> outdated;
    for (const WallTime day : table.start_days(after_seq)) outdated.insert({.day = day});
    for (const auto& [slice, rows] : held) {
        if (rows > 0 && slice.day <= table.state()->layout.horizon) outdated.insert(slice);
    }
    return outdated;
}

std::set<Slice> outdated_daily_full(TableReader& table, const Census& held, std::optional<std::int64_t> after_seq) {
    const DayRange days = table.state()->zipper_days().value();
    // A version that began or ended shows in that day's table, and in those of all later days.
    WallTime changed_from = WallTime::min();
    if (after_seq) {
        const std::set<WallTime> starts = table.start_days(after_seq);
        changed_from = starts.empty() ? end_of_time : *starts.begin();
        for (const auto& entry : table.census(Part::Versions, {.after_seq = after_seq})) {
            if (entry.first.state == VersionState::Expired) changed_from = std::min(changed_from, *entry.first.day);
        }
        // A version that ended on the last day that is held may have been pruned since.
        const bool may_hide_an_end = table.state()->layout.horizon && *after_seq < table.state()->seq;
        if (may_hide_an_end && !held.contains({.day = days.first + one_day})) changed_from = WallTime::min();
    }
    std::set<Slice> outdated;
    for (WallTime day = days.first; day <= days.last; day += one_day) {
        if (day >= changed_from || !held.contains({.day = day})) outdated.insert({.day = day});
    }
    for (const auto& [slice, rows] : held) {
        if (rows > 0 && (slice.day < days.first || slice.day > days.last)) outdated.insert(slice);
    }
    return outdated;
}

}  // namespace

std::set<Slice> outdated_slices(TableReader& table, const Dataset& dataset, const Census& held,
                                std::optional<std::int64_t> after_seq) {
    const Part part = part_behind(dataset, table.state().value().layout);
    if (dataset.kind == DatasetKind::DailyFull) return outdated_daily_full(table, held, after_seq);
    if (dataset.is_daily() && part == Part::Versions) return outdated_increment(table, held, after_seq);
    if (after_seq) return outdated_part(table, part, held, *after_seq);
    std::set<Slice> all;
    add_slices(all, table.census(part, {}));
    return all;
}

bool part_has_rows(TableReader& table, Part part, std::int64_t count) {
    return count == recorded_rows(table.state().value(), part) || count == total_of(table.census(part, {}));
}

}  // namespace gmsync
