#include "engine/sync/stale_source.hpp"

#include <algorithm>

#include "engine/common/clocks.hpp"
#include "engine/sync/catch_up.hpp"
#include "engine/sync/source_checks.hpp"
#include "messages/common.hpp"
#include "messages/trust.hpp"

namespace gmsync {
namespace {

/// Rows that were written after the last run, and that the restore undid, are in no copy at all.
void record_restore(TableRun& run, std::span<const Incident> incidents) {
    if (!run.state().layout.is_history()) return;
    Instant start = run.last->checkpoint.data_as_of();
    if (run.commit.gap) start = std::min(start, run.commit.gap->start);
    // Incremental runs since the restore cannot have noticed it, so only the newest row that it took can date it.
    for (const Incident& incident : incidents) {
        if (incident.kind == IncidentKind::RowsDeleted && incident.newest)
            start = std::min(start, run.context.zone.instant(*incident.newest));
    }
    run.commit.gap = Gap{start, run.clock.now, run.clock.now};
    run.result().warnings.push_back(
        {WarningCode::Gap,
         msg::rows_lost_by_restore(to_the_second(run.context.zone.wall(start)), to_the_second(run.now()))});
}

}  // namespace

void read_clock(TableRun& run, Warehouse& warehouse) {
    run.clock = trusted_clock(run.snapshot.clock(), warehouse, run.options.force, run.result().warnings);
    if (run.last) {
        run.clock = allowing_for_promotion(run.clock, run.last->checkpoint.clock.replication);
        correct_future_dates(run.last->checkpoint, run.context.zone, run.clock.now, host_now());
    }
    run.state() = run.last.value_or(TableState());
}

ServerVerdict judge_source(const TableRun& run, Source& source) {
    if (!run.last) return ServerVerdict::Trusted;
    const ReplicationState& last = run.last->checkpoint.clock.replication;
    const ReplicationState& now = run.clock.replication;
    const auto order =
        last.position.empty() ? std::nullopt : std::optional(source.compare_position(now, last.position));
    // The address changes only by `--accept-source`, which may have been given for other tables than this one.
    const bool has_moved = run.options.accept_source || run.source_address != run.last->checkpoint.source;
    return judge_server(run.last->checkpoint, now, order, has_moved);
}

Error source_is_behind(const TableRun& run, const std::optional<Message>& older_data) {
    const auto position = [](const SourceClock& clock) {
        return clock.replication.position.empty() ? msg::no_position() : msg::verbatim(clock.replication.position);
    };
    const SourceClock& last = run.last->checkpoint.clock;
    if (run.last->checkpoint.was_server_restored && !run.clock.replication.is_replica())
        return {Fault::Failed, msg::source_was_restored(position(last)).with_advice(msg::accept_restored_source())};
    const Message cause = !last.replication.position.empty() ? msg::source_behind(position(run.clock), position(last))
                          : older_data                       ? msg::source_replaced_by_older(*older_data)
                                                             : msg::source_replaced_by_stalled();
    return {Fault::Failed, cause.with_advice(msg::wait_or_accept_source())};
}

TableResult hold_back(TableRun& run, const Error& why) {
    const Layout& layout = run.last->layout;
    if (layout.is_history() && run.evolution.layout == layout && run.loading() == nullptr) {
        ChangeWriter writer = run.change_writer();
        add_unseen_rows(run, writer);
    }
    TableResult result = *std::exchange(run.commit.result, std::nullopt);
    result.fail(why);

    // A restored primary soon passes the checkpoint with writes of its own, and still lacks what it lost.
    Checkpoint& checkpoint = run.state().checkpoint;
    const ReplicationState& server = run.clock.replication;
    const bool is_newly_restored =
        !checkpoint.was_server_restored && !server.is_replica() && server.server == checkpoint.clock.replication.server;
    if ((result.counts.inserted == 0 && !is_newly_restored) || run.options.effect == Effect::DryRun) return result;
    checkpoint.was_server_restored |= is_newly_restored;
    checkpoint.log.reset();
    run.transaction.commit(run.commit);
    return result;
}

void record_incidents(TableRun& run, const ChangeWriter& writer, bool is_restored) {
    const std::vector<Incident> incidents = writer.incidents();
    for (const Incident& incident : incidents) run.report(incident);
    // Older rows in some places and missing rows in others are what an old dump looks like.
    if (is_restored || incidents.size() > 1) record_restore(run, incidents);
}

void record_data_age(TableRun& run, const ChangeWriter& writer) {
    Checkpoint& checkpoint = run.state().checkpoint;
    const Zone& zone = run.context.zone;
    if (const auto behind = replica_warning(run.clock, checkpoint.data_as_of(), run.retention(), zone))
        run.warn(*behind);

    std::optional<Instant> proven;
    if (run.clock.replication.is_lag_unknown() && run.state().layout.age) {
        if (run.last) proven = run.last->checkpoint.proven_as_of.value_or(run.last->checkpoint.data_as_of());
        if (writer.newest_birth()) proven = std::max(proven, {zone.instant(*writer.newest_birth())});
    }
    checkpoint.proven_as_of = proven;

    // The rows that a replica has yet to apply have stamps from before its clock, and the next run must read them.
    const bool is_unknown_replica = run.clock.replication.role == ServerRole::ReplicaOfUnknownLag;
    const std::optional<Instant> read_from = is_unknown_replica ? proven : checkpoint.lagging_as_of;
    for (auto& entry : checkpoint.watermarks) {
        if (read_from) entry.second = std::min(entry.second, zone.wall(*read_from));
    }
}

}  // namespace gmsync
