#include "engine/history/run_tally.hpp"

#include "model/text.hpp"
#include "policy/meanings.hpp"

namespace gmsync {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_groups = 100'000;
constexpr std::size_t longest_group_value = 200;
constexpr std::size_t most_states = 1000;
constexpr std::size_t most_listed = 10;

std::size_t day_in(const TimeSpan& span, WallTime time) {
    return (start_of_day(time) - start_of_day(span.from)) / one_day;
}

PeriodFigures empty_period(const TimeSpan& span) {
    return {.days = std::vector<RunCount>(day_in(span, span.to) + 1)};
}

/// Returns the groups that score highest, and more than nothing.
template <typename Groups, typename Score>
std::vector<GroupFigures> top_groups(const Groups& groups, const Score& score) {
    std::vector<const GroupFigures*> ranked;
    for (const auto& entry : groups) {
        if (score(entry.second) > 0) ranked.push_back(&entry.second);
    }
    std::ranges::sort(ranked, {}, [&](const GroupFigures* group) {
        return std::pair(-score(*group), std::string_view(group->value));
    });
    std::vector<GroupFigures> top;
    for (const GroupFigures* group : std::span(ranked).first(std::min(ranked.size(), most_listed)))
        top.push_back(*group);
    return top;
}

}  // namespace

void DurationCounts::add(Duration duration) {
    using std::chrono::milliseconds;
    const milliseconds kept = duration < 10s ? std::chrono::round<milliseconds>(duration)
                                             : std::chrono::round<std::chrono::seconds>(duration);
    ++by_milliseconds_[kept.count()];
    ++count_;
}

std::optional<Percentiles> DurationCounts::percentiles() const {
    if (count_ == 0) return std::nullopt;
    const std::map<std::int64_t, std::int64_t> ordered(by_milliseconds_.begin(), by_milliseconds_.end());
    const auto at = [&](std::int64_t percent) {
        std::int64_t left = (count_ * percent + 99) / 100;
        const auto found =
            std::ranges::find_if(ordered, [&](const auto& entry) { return (left -= entry.second) <= 0; });
        return static_cast<double>(found->first) / 1000;
    };
    return Percentiles{at(50), at(95)};
}

RunTally::RunTally(const ArchivedTable& table, const TimeSpan& period, const std::optional<TimeSpan>& previous,
                   const Zone& zone)
    : meanings_(table.meanings),
      period_(period),
      previous_(previous),
      zone_(zone),
      last_run_(zone.wall(table.state.checkpoint.data_as_of())),
      figures_{.table = &table, .period = empty_period(period)} {
    if (previous) figures_.previous = empty_period(*previous);
}

std::vector<ColumnId> RunTally::columns() const {
    std::vector<ColumnId> ids;
    for (const auto& [role, id] : meanings_.roles) ids.push_back(id);
    if (meanings_.object_name) ids.push_back(*meanings_.object_name);
    return ids.empty() ? std::vector{figures_.table->state.layout.age.value()} : ids;
}

bool RunTally::is_failed(const Values& values) {
    if (!state_ || !values[*state_]) return false;
    const std::string& state = *values[*state_];
    if (const auto known = is_failure_.find(state); known != is_failure_.end()) return known->second;
    const std::vector<std::string>& given = figures_.table->spec.roles.failed;
    const auto is_this = [&](const std::string& failed) { return same_name(failed, state); };
    const bool is_failure = given.empty() ? is_failed_state(state) : std::ranges::any_of(given, is_this);
    if (is_failure_.size() < most_states) is_failure_.emplace(state, is_failure);
    return is_failure;
}

/// A run that ends before it starts has a wrong stamp, and is not timed. Nor is one with a placeholder for a time, such
/// as 1970-01-01 or 9999-12-31.
std::optional<Duration> RunTally::add_durations(const StoredRow& row) {
    const WallTime created = row.fingerprint.born;
    const auto stamp_in = [&](ColumnId column) {
        const std::optional<WallTime> time = read_stamp(row.values[column], zone_);
        return time >= created - one_day && time <= last_run_ + one_day ? time : std::nullopt;
    };
    const std::optional<WallTime> started = started_ ? stamp_in(*started_) : created;
    if (started_ && started >= created) queue_.add(*started - created);
    const std::optional<WallTime> finished = finished_ ? stamp_in(*finished_) : std::nullopt;
    if (!started || !(finished >= started)) return std::nullopt;
    run_.add(*finished - *started);
    return *finished - *started;
}

GroupFigures* RunTally::add_to_group(Groups& groups, const std::optional<ColumnId>& column, const Values& values,
                                     RunCount count) {
    if (!column || !values[*column] || values[*column]->empty() || values[*column]->size() > longest_group_value)
        return nullptr;
    auto group = groups.find(*values[*column]);
    if (group == groups.end() && groups.size() == most_groups) {
        figures_.has_too_many_groups = true;
        return nullptr;
    }
    if (group == groups.end()) group = groups.emplace(*values[*column], GroupFigures{*values[*column]}).first;
    group->second.count += count;
    return &group->second;
}

void RunTally::add(const StoredRow& row) {
    const WallTime created = row.fingerprint.born;
    const RunCount count{1, is_failed(row.values) ? 1 : 0};
    if (previous_ && previous_->covers(created)) {
        figures_.previous->total += count;
        figures_.previous->days.at(day_in(*previous_, created)) += count;
    }
    if (!period_.covers(created)) return;
    figures_.period.total += count;
    figures_.period.days.at(day_in(period_, created)) += count;
    figures_.only_in_archive += row.tombstone ? 1 : 0;
    ++figures_.by_hour.at((created - start_of_day(created)) / 1h);

    const std::optional<Duration> took = add_durations(row);
    add_to_group(actors_, actor_, row.values, count);
    GroupFigures* object = add_to_group(objects_, object_, row.values, count);
    for (GroupFigures* group : {add_to_group(types_, type_, row.values, count), object}) {
        if (group == nullptr || !took) continue;
        ++group->timed_runs;
        group->run_seconds += std::chrono::duration<double>(*took).count();
    }
    if (object != nullptr && object->label.empty() && meanings_.object_name)
        object->label = utf8_prefix(row.values[*meanings_.object_name].value_or(""), longest_group_value);
}

TableFigures RunTally::figures() {
    figures_.failed_states = figures_.table->spec.roles.failed;
    const bool is_given = !figures_.failed_states.empty();
    for (const auto& [state, is_failure] : is_failure_) {
        if (is_failure && !is_given) figures_.failed_states.push_back(state);
    }
    // Where no state reads as a failure, states that are codes, such as 3, may still mean one.
    const auto is_code = [](const auto& entry) {
        return code_points(entry.first).size() < 2 || parse_number<double>(entry.first);
    };
    figures_.counts_failures =
        state_ && (!figures_.failed_states.empty() || std::ranges::none_of(is_failure_, is_code));
    figures_.queue = queue_.percentiles();
    figures_.run = run_.percentiles();
    const auto by_rows = [](const GroupFigures& group) { return group.count.rows; };
    figures_.most_failing = top_groups(objects_, [](const GroupFigures& group) { return group.count.failed; });
    figures_.slowest = top_groups(objects_, [](const GroupFigures& group) { return group.mean_seconds(); });
    figures_.most_active = top_groups(actors_, by_rows);
    figures_.types = top_groups(types_, by_rows);
    return figures_;
}

}  // namespace gmsync
