#include "policy/health.hpp"

#include <algorithm>

#include "messages/recovery.hpp"
#include "messages/status.hpp"
#include "messages/storage_policy.hpp"
#include "model/text.hpp"
#include "policy/floor.hpp"
#include "policy/gaps.hpp"
#include "policy/incidents.hpp"
#include "policy/privacy/column_policy.hpp"
#include "policy/source_trust.hpp"
#include "policy/table_choice.hpp"

namespace gmsync {
namespace {

Message staleness_of(const TableStatus& status) {
    const bool is_replica_behind = std::ranges::count(status.warnings, WarningCode::ReplicaBehind, &Warning::code) > 0;
    return (is_replica_behind ? msg::stale_by_replica : msg::stale_since_last_sync)(status.lag.value(), status.max_lag);
}

Message last_failure(const TableRecord& record) {
    const RunRecord& run = record.last_run;
    const Message* advice = run.error ? run.error->advice() : nullptr;
    const bool has_failed_on_damage = advice != nullptr && advice->text().code == msg::restore_or_reset.code;
    if (has_failed_on_damage && record.state && record.state->checkpoint.needs_repair &&
        !record.state->recoveries.empty())
        return msg::not_synced_since_recovery();
    return run.error ? msg::last_run_failed(*run.error) : msg::last_run_failed("");
}

Message latest_open_gap(const TableRecord& record, const Zone& zone) {
    const Gap gap = std::ranges::max(record.unacknowledged_gaps(), {},
                                     [](const Gap& open) { return std::pair(open.found_at, open.start); });
    const bool was_reset = record.state && std::ranges::any_of(record.state->recoveries, [&](const Recovery& recovery) {
                               return recovery.entry.time == gap.found_at;
                           });
    return (was_reset ? msg::open_gap_after_reset : msg::open_gap)(to_the_second(gap.start, zone),
                                                                   to_the_second(gap.end, zone))
        .with_advice(msg::backfill_or_accept_gap(record.table));
}

}  // namespace

bool has_recent_gap(std::span<const Gap> gaps, Instant now) {
    return std::ranges::any_of(gaps, [&](const Gap& gap) { return now - gap.found_at <= 7 * one_day; });
}

TableStatus judge_status(TableRecord record, const TableSpec& spec, const Zone& zone, Instant now,
                         std::optional<Duration> max_lag) {
    TableStatus status{.record = std::move(record), .enabled = spec.enabled};
    const std::optional<TableState>& state = status.record.state;
    const auto retention = effective_retention(spec.retention, state ? state->seen_retention : std::nullopt);
    status.max_lag = max_lag.value_or(retention ? std::min(*retention / 2, one_day) : one_day);
    if (state) status.lag = std::max(now - state->checkpoint.data_as_of(), Duration(0));
    if (state && status.enabled) status.warnings = recent_incidents(*state, zone, now);
    if (const auto columns = state ? columns_beyond_policy(spec, *state) : std::vector<std::string>(); !columns.empty())
        status.warnings.push_back({WarningCode::BeyondPolicy, msg::rows_beyond_policy(join(columns), spec.name)});
    if (!status.enabled) return status;
    if (const auto behind =
            state ? replica_warning(state->checkpoint.clock, state->checkpoint.data_as_of(), retention, zone)
                  : std::nullopt)
        status.warnings.push_back(*behind);

    if (status.record.last_run.status == RunStatus::Failed)
        status.alarms.push_back({Alarm::Failed, last_failure(status.record)});
    if (status.lag > status.max_lag) status.alarms.push_back({Alarm::Stale, staleness_of(status)});
    if (has_recent_gap(status.record.unacknowledged_gaps(), now))
        status.alarms.push_back({Alarm::Gap, latest_open_gap(status.record, zone)});
    return status;
}

void note_broken(TableStatus& status, const Message& cause) {
    status.alarms.insert(status.alarms.begin(), {Alarm::Damaged, damaged_table(status.record.table, cause).message()});
}

Acknowledgement acknowledge_findings(TableState& state, std::span<const Gap> gaps, Instant now) {
    Acknowledgement counts{state.layout.table};
    std::vector<Instant> found;
    for (const Gap& gap : united_gaps(gaps, state.gaps.value_or(std::vector<Gap>()))) {
        if (has_recent_gap({&gap, 1}, now)) counts.gaps += state.is_acknowledged(gap.found_at) ? 0 : 1;
        found.push_back(gap.found_at);
    }
    for (const Incident& incident : state.incidents) {
        counts.incidents += state.is_acknowledged(incident.found_at) ? 0 : 1;
        found.push_back(incident.found_at);
    }
    state.acknowledged = std::move(found);
    return counts;
}

}  // namespace gmsync
