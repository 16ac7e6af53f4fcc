#include "policy/incidents.hpp"

#include <algorithm>

#include "messages/common.hpp"
#include "messages/trust.hpp"

namespace gmsync {
namespace {

constexpr Duration incident_lifetime = 7 * one_day;

/// Returns how long the source is known to have kept rows before this purge.
std::optional<Duration> earlier_retention(const TableState& state, const Purge& purge) {
    // What a purge took is only an upper bound in a quiet table, so what it left has to agree.
    if (state.seen_retention && state.kept_by_last_purge)
        return std::min(*state.seen_retention, *state.kept_by_last_purge);
    const std::optional<Duration> expected = effective_retention(state.spec.retention, state.seen_retention);
    if (!expected || !state.history_from) return std::nullopt;
    return std::min(*expected, purge.last_run - *state.history_from);
}

}  // namespace

void record_incident(TableState& state, const Incident& incident) {
    std::erase_if(state.incidents,
                  [&](const Incident& old) { return incident.found_at - old.found_at > incident_lifetime; });
    // An application that deletes rows all day gets one entry a day, which keeps the state small.
    const auto day = [](const Incident& entry) { return std::chrono::floor<std::chrono::days>(entry.found_at); };
    const auto same = std::ranges::find_if(state.incidents, [&](const Incident& old) {
        return old.kind == incident.kind && old.rows > 0 && day(old) == day(incident);
    });
    if (same == state.incidents.end()) return state.incidents.push_back(incident);
    same->found_at = incident.found_at;
    same->rows += incident.rows;
    if (incident.oldest) same->oldest = std::min(*incident.oldest, same->oldest.value_or(*incident.oldest));
    same->newest = std::max(same->newest, incident.newest);
}

std::optional<Incident> note_purge(TableState& state, const Purge& purge, Instant now) {
    const std::optional<Duration> measured = measured_retention(purge);
    if (!measured) return std::nullopt;
    const std::optional<Duration> before = earlier_retention(state, purge);
    state.seen_retention = measured;
    state.kept_by_last_purge = purge.now - purge.floor;
    // The new retention lies between what this purge took and what it left, and is known only to within a fifth.
    if (!before || exceeds(2 * *measured, *before)) return std::nullopt;
    return Incident{
        .kind = IncidentKind::RetentionCut, .found_at = now, .retention_before = *before, .retention_after = *measured};
}

Warning warning_of(const Incident& incident) {
    const Message rows = msg::rows(incident.rows);
    switch (incident.kind) {
    case IncidentKind::RetentionCut:
        return {WarningCode::RetentionCut, msg::retention_cut(incident.retention_after, incident.retention_before)
                                               .with_advice(msg::check_retention())};
    case IncidentKind::SourceRewound:
        return {WarningCode::SourceRewound,
                msg::source_rewound(rows).with_advice(msg::find_gone_rows(name_of(GoneReason::Rewound)))};
    case IncidentKind::RowsDeleted: break;
    }
    const Message cause = incident.oldest && incident.newest ? msg::rows_deleted(rows, to_the_second(*incident.oldest),
                                                                                 to_the_second(*incident.newest))
                                                             : msg::undated_rows_deleted(rows);
    return {WarningCode::RowsDeleted, cause.with_advice(msg::find_gone_rows(name_of(GoneReason::Deleted)))};
}

std::vector<Warning> recent_incidents(const TableState& state, const Zone& zone, Instant now) {
    std::vector<Warning> warnings;
    for (const Incident& incident : state.incidents) {
        if (now - incident.found_at > incident_lifetime) continue;
        const Warning warning = warning_of(incident);
        const std::string time = to_the_second(zone.wall(incident.found_at));
        warnings.push_back({warning.code, state.is_acknowledged(incident.found_at)
                                              ? msg::acknowledged_finding(time, warning.message.without_advice())
                                              : msg::found_at(time, warning.message)});
    }
    return warnings;
}

}  // namespace gmsync
