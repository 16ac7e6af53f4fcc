#include "engine/follow/follow.hpp"

#include "engine/follow/session.hpp"
#include "engine/sync/failed_start.hpp"
#include "engine/sync/preflight.hpp"
#include "messages/common.hpp"

namespace gmsync {
namespace {

using namespace std::chrono_literals;

void require_followable(const SyncRequest& request, ChangeLog& log, const Connections& connections) {
    log.require_usable();
    if (log.publication() == nullptr) return;
    Warehouse& warehouse = *connections.warehouse;
    const std::vector<TableState> archived = warehouse.binding() ? warehouse.tables() : std::vector<TableState>();
    std::vector<std::string> tables;
    for (const ChosenTable& table :
         choose_tables(request.selection, request.descriptors, connections.source->tables(), archived)) {
        if (table.in_source) tables.push_back(table.spec.name);
    }
    log.publication()->require_covered(tables);
}

/// Failures count as an outage once there are as many in a row as a sync would try. The outage is then logged once, for
/// `status`, and each further failure is passed on.
void report_outage(const FollowContext& context, std::span<FollowedTable> tables, const Error& error,
                   std::size_t failures) {
    const std::size_t tries = context.request.retry_pauses.size() + 1;
    if (failures < tries) return;
    context.ports.on_outage(error);
    if (failures > tries) return;
    record_failed_start(context.request, context.source, context.warehouse, error);
    for (FollowedTable& table : tables) table.log_next_commit();
}

/// Runs one session after another. After an outage it backs off, unless no session has ever started.
void run_sessions(const FollowContext& context, std::vector<FollowedTable>& tables) {
    const FollowPorts& ports = context.ports;
    Backoff backoff(500ms, 30s);
    std::size_t failures_in_a_row = 0;
    for (bool has_begun = false; !ports.should_stop();) {
        std::optional<FollowSession> session(std::in_place, context, tables);
        try {
            session->start();
            has_begun = true;
            session->run();
            failures_in_a_row = 0;
            for (const ChosenTable& table : session->new_tables()) tables.emplace_back(context, table);
        } catch (const IncompleteLog&) {
            // Ending leaves the tables to `sync`. The next `follow` has to compare them, as changes may be missing
            // already.
            for (FollowedTable& table : tables) {
                if (table.position() != nullptr) table.give_up_position();
            }
            throw;
        } catch (const Error& error) {
            if (!has_begun && error.fault() != Fault::Transient) throw;
            if (session->has_followed()) backoff.reset();
            failures_in_a_row = session->has_followed() ? 1 : failures_in_a_row + 1;
            const Duration pause = backoff.next();
            ports.on_warning(retry_notice(error, pause));
            session.reset();
            report_outage(context, tables, error, failures_in_a_row);
            pause_unless_stopped(pause, ports.should_stop, ports.clock);
        }
    }
}

/// A stop interrupts a long step. A short one may finish, so that the rows that wait are still committed.
ProgressSink interruptible_progress(const FollowPorts& ports) {
    return [&ports](const Progress& step) {
        constexpr std::int64_t long_step = 20'000;
        if (step.rows > long_step && ports.should_stop()) throw Stopped();
        if (ports.sync.progress && step.rows > 0) ports.sync.progress(step);
    };
}

}  // namespace

std::vector<TableResult> follow(const SyncRequest& request, const FollowPorts& ports) {
    Connections connections{ports.sync.source(), ports.sync.warehouse()};
    const RunSetup setup = with_retries(request.retry_pauses, [&](const Error*) {
        require_followable(request, ports.log, connections);
        return set_up_run(request, ports.sync, connections);
    });

    if (setup.remade) ports.on_warning(setup.remade->message);
    for (const auto& [table, warning] : setup.renamings) ports.on_warning(msg::about_table(table, warning.message));
    for (const auto& [table, refusal] : setup.refusals) ports.on_warning(msg::about_table(table, refusal));
    Throttle throttle(request.max_rows_per_second);
    const JobContext job{setup.zone, request.budget, throttle, interruptible_progress(ports)};
    const FollowContext context{request, ports, *connections.source, *connections.warehouse, job};
    std::vector<FollowedTable> tables;
    for (const ChosenTable& table : setup.chosen) {
        if (!setup.refusals.contains(table.spec.name)) tables.emplace_back(context, table);
    }

    const SteadyTime started = ports.clock.now();
    try {
        if (setup.is_bound) run_sessions(context, tables);
    } catch (const Stopped&) {
        // The interrupted transaction was rolled back, so this is as clean a stop as any other.
    }

    std::vector<TableResult> totals;
    for (FollowedTable& table : tables) {
        table.total.seconds = seconds_since(started, ports.clock);
        const bool exists = setup.is_bound && (table.is_archived() || table.status.phase != Phase::Absent);
        totals.push_back(exists ? std::move(table.total) : TableResult{table.name(), RunStatus::Skipped});
    }
    return totals;
}

}  // namespace gmsync
