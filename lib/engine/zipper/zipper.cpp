#include "engine/zipper/zipper.hpp"

#include <algorithm>

#include "engine/common/clocks.hpp"
#include "engine/common/stored_records.hpp"
#include "messages/common.hpp"
#include "messages/tables.hpp"
#include "messages/zipper.hpp"
#include "model/text.hpp"
#include "policy/table_choice.hpp"
#include "policy/version_story.hpp"

namespace gmsync {
namespace {

/// Returns the source's name for the table, and throws unless it has a zipper that can be asked.
std::string find_zipper(Warehouse& warehouse, const std::string& name) {
    const Inventory inventory = warehouse.integrity().inventory();
    const TableState state = choose_archived_tables({.tables = {name}}, all_archived_tables(inventory)).front();
    const std::string& table = state.layout.table;
    require_usable(inventory, table);
    if (state.layout.zipper == ZipperState::None) throw no_zipper(table);
    if (state.checkpoint.loading) throw Error(Fault::Failed, msg::about_table(table, msg::first_load_unfinished()));
    return table;
}

std::optional<RunPair> run_of(std::span<const RunPair> runs, std::int64_t seq) {
    const auto found = std::ranges::lower_bound(runs, seq, {}, &RunPair::seq);
    return found == runs.end() || found->previous_seq >= seq ? std::nullopt : std::optional(*found);
}

}  // namespace

ZipperQuery::ZipperQuery(Warehouse& warehouse, const std::string& table, std::span<const Match> matches)
    : table_(warehouse.read(find_zipper(warehouse, table))),
      zone_(warehouse.binding().value().zone),
      matches_(typed_values(state().layout, matches, zone_)) {}

WallTime ZipperQuery::resolve(const TypedTime& time, Coverage coverage) const {
    // People type the day on which open versions end, or 9999-12-31, to ask for them.
    const WallTime resolved = std::min(time.end(zone_, time_now(state())), end_of_time - Duration(1));
    const WallTime since = state().zipper_since.value();
    const std::optional<WallTime> horizon = state().layout.horizon;
    if (horizon > std::max(resolved, since) && coverage != Coverage::Partial) {
        throw Error(Fault::Usage,
                    msg::time_before_horizon(state().layout.table, format_time(*horizon), to_the_second(resolved)));
    }
    if (resolved >= since || coverage == Coverage::Partial) return resolved;
    throw Error(Fault::Usage, msg::time_before_first_run(state().layout.table,
                                                         format_time(std::chrono::ceil<std::chrono::seconds>(since)),
                                                         to_the_second(resolved)));
}

void ZipperQuery::choose_key(std::vector<std::string> values) {
    const Layout& layout = state().layout;
    const std::vector<ColumnId> key = layout.identifying_columns();
    if (values.size() == 1 && key.size() > 1) values = split(values.front(), ',');
    if (values.size() != key.size()) {
        std::vector<std::string> names;
        for (const ColumnId id : key) names.push_back(layout.columns[id].name);
        throw Error(Fault::Usage, msg::wrong_key_length(layout.table, join(names), msg::values(std::ssize(key))));
    }
    for (std::size_t i = 0; i < key.size(); ++i) matches_.push_back(typed_value(layout, key[i], values[i], zone_));
}

bool ZipperQuery::is_match(const Version* version) const {
    return version != nullptr && has_values(version->values, matches_);
}

void ZipperQuery::show(WallTime time, const std::function<void(const Version&)>& sink) {
    table_->history().scan_versions({{time}, without_nulls(matches_)}, [&](Version&& version) {
        if (is_match(&version)) sink(version);
    });
}

void ZipperQuery::for_each_key(std::vector<WallTime> times, const std::function<void(std::span<const Version>)>& sink) {
    const std::vector<ColumnId> key = state().layout.identifying_columns();
    VersionFilter filter{std::move(times), without_nulls(matches_)};
    std::erase_if(filter.equal, [&](const ColumnValue& match) { return std::ranges::count(key, match.column) == 0; });
    scan_versions_by_key(*table_, filter, sink);
}

void ZipperQuery::diff(WallTime from, WallTime to, const std::function<void(const RowDifference&)>& sink) {
    for_each_key({from, to}, [&](std::span<const Version> versions) {
        for (const RowDifference& difference : net_differences(state().layout, versions, from)) {
            if (is_match(difference.before) || is_match(difference.after)) sink(difference);
        }
    });
}

void ZipperQuery::log(const std::function<void(const StoryEntry&)>& sink) {
    const std::vector<RunPair> runs = table_->history().changing_runs();
    for_each_key({}, [&](std::span<const Version> versions) {
        for (StoryEntry& entry : story_of(state().layout, versions)) {
            if (!is_match(entry.difference.before) && !is_match(entry.difference.after)) continue;
            entry.seen = run_of(runs, entry.difference.after->opened_seq);
            // A zipper that was switched on later begins with the rows of the run before, which nobody added at that
            // time.
            const WallTime since = state().zipper_since.value();
            if (entry.seen && entry.seen->previous && entry.difference.after->start <= since) {
                entry.seen = RunPair{.seq = entry.seen->seq, .time = since};
            }
            if (entry.removed) entry.seen_removed = run_of(runs, entry.difference.after->seq);
            sink(entry);
        }
    });
}

std::int64_t retire(Warehouse& warehouse, const RetireRequest& request) {
    const std::string table = find_zipper(warehouse, request.table);
    const Zone zone = warehouse.binding().value().zone;
    const auto transaction = warehouse.begin(table, request.lock_wait);
    Commit commit{.state = transaction->state().value()};
    if (commit.state.layout.zipper != ZipperState::On) throw no_zipper(table);

    const Instant now = time_now(commit.state);
    const Duration* unchanged_for = std::get_if<Duration>(&request.which);
    const Retirement which = unchanged_for != nullptr ? Retirement(StartedBy{zone.wall(now - *unchanged_for)})
                                                      : Retirement(std::get<SqlCondition>(request.which));
    const std::int64_t retired = transaction->zipper().retire_versions(which, {++commit.state.seq, now});
    if (retired > 0 && request.effect == Effect::Write) transaction->commit(commit);
    return retired;
}

}  // namespace gmsync
