#include "engine/follow/follow.hpp"

#include <fmt/core.h>

#include <utility>

#include "app/alert_relay.hpp"
#include "app/commands/commands.hpp"
#include "app/commands/sync.hpp"
#include "app/registry.hpp"
#include "app/stop_signal.hpp"
#include "app/table_results.hpp"
#include "messages/arguments.hpp"
#include "messages/commands.hpp"
#include "messages/common.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "report/format/json.hpp"

namespace gmsync {
namespace {

struct FollowFlags : SyncFlags {
    std::optional<std::string> slot;
    bool drop_slot = false;
};

ExitCode drop_slot(const Context& context, ReplicationSlots& slots) {
    const std::string name = slots.own_name();
    const std::optional<LogSlot> dropped = slots.drop_own();
    std::vector<std::string> others;
    for (const LogSlot& slot : slots.list()) others.push_back(slot.name);
    const auto text = [&] {
        return fmt::format(
            "{}\n{}", dropped ? tr("Dropped the slot {}.", name) : tr("The source has no slot {}.", name),
            others.empty() ? "" : tr("It still has {}; name one with --slot to drop it.\n", listed(others)));
    };
    context.present(ExitCode::Done, text, [&] {
        return json_document({{"slot", name}, {"dropped", dropped.has_value()}, {"other_slots", others}});
    });
    return ExitCode::Done;
}

/// Makes the ports post to the relay all that they also tell the console.
void relay_alerts(FollowPorts& ports, const AlertJob& job, const ArchiveAge& age, AlertRelay& relay) {
    ports.on_result = [&, on_console = ports.on_result, is_first = true](const TableResult& result) mutable {
        on_console(result);
        Observation seen = observe_sync(job, {&result, 1}, age);
        // Only the first result says that the warehouse is new, or each table would raise that alert.
        if (!std::exchange(is_first, false)) seen.archive_age.reset();
        relay.post(std::move(seen));
    };
    ports.on_incident = [&](const std::string& table, const Warning& warning) {
        Observation seen;
        observe_warning(seen, table, warning);
        relay.post(std::move(seen));
    };
    ports.on_outage = [&](const Error& error) { relay.post(observe_failed_run(job, error)); };
    ports.on_heartbeat = [&](std::span<const TableResult> totals) {
        Observation seen = observe_tables(job, totals);
        seen.is_good_sync = !totals.empty() && outcome_of_errors(totals) == ExitCode::Done;
        relay.post(std::move(seen));
    };
    ports.sync.on_undescribed_tables = [&](std::set<std::string> tables) {
        relay.post({.undescribed_tables = std::move(tables)});
    };
}

std::vector<TableResult> follow_until_stopped(const Context& context, const Alerts& alerts, const SyncRequest& request,
                                              ChangeLog& log) {
    ArchiveAge age = ArchiveAge::Established;
    const auto note = [&](const Message& message) { context.note(message); };
    const auto tell_result = [&](const TableResult& result) {
        tell_problems<TableResult>(context, {&result, 1});
        const RowCounts& counts = result.counts;
        if (result.mode == Mode::First) note(msg::table_loaded(result.table, msg::rows(counts.inserted)));
        if (result.mode != Mode::Full || counts.inserted + counts.updated + counts.gone == 0) return;
        note(msg::table_compared_whole(result.table, with_commas(counts.inserted), with_commas(counts.updated),
                                       with_commas(counts.gone)));
    };
    const auto tell_following = [&](std::size_t tables) {
        age = ArchiveAge::Established;
        const std::string source = address_of(context.source_endpoint());
        note(log.slots() != nullptr ? msg::following_through_slot(msg::tables(tables), source, log.slots()->own_name())
                                    : msg::following(msg::tables(tables), source));
    };
    // A typo in one descriptor file must not stop every table.
    Descriptors descriptors = request.descriptors;
    std::optional<Message> last_failure;
    const auto read_descriptors = [&] {
        try {
            descriptors = context.reloaded_descriptors();
        } catch (const Error& error) {
            if (std::exchange(last_failure, error.message()) != error.message())
                context.console().warn(msg::descriptors_kept(error.message()));
        }
        return descriptors;
    };
    listen_for_stop();
    AlertRelay relay(alerts);
    try {
        FollowPorts ports{sync_ports(context, age),
                          log,
                          read_descriptors,
                          is_stop_asked,
                          tell_result,
                          [&](const Message& message) { context.console().warn(message); },
                          tell_following};
        relay_alerts(ports, alerts.job(), age, relay);
        return follow(request, ports);
    } catch (const Error& error) {
        // Any other cause, such as a log that cannot be read, does not keep `sync` from the tables.
        if (unreached_server(alerts.job(), error)) log_failed_start(context, alerts, request, error);
        throw;
    }
}

ExitCode run_follow(const Context& context, const FollowFlags& flags) {
    const auto log = open_change_log(context.source_endpoint(), context.trace("log"),
                                     {address_of(context.settings().warehouse), flags.slot});
    if ((flags.slot || flags.drop_slot) && log->slots() == nullptr) {
        throw Error(Fault::Usage, msg::slot_flags_without_slots(address_of(context.source_endpoint())));
    }
    if (flags.drop_slot) return drop_slot(context, *log->slots());
    const SyncRequest request = flags.request(context, AlertSubject::Follow);
    const Alerts alerts(context, AlertSubject::Follow);
    const std::vector<TableResult> tables =
        alerts.watch([&] { return follow_until_stopped(context, alerts, request, *log); });
    // Failures were told as they happened, and being asked to stop is not one.
    return present_sync(context,
                        {tables, SyncReport::Subject::Rows, false, tables.empty() ? 0 : tables.front().seconds},
                        ExitCode::Done);
}

}  // namespace

Command follow_command() {
    const auto flags = std::make_shared<FollowFlags>();
    return {
        "follow", "Stay running, and apply each change from the source's binlog or WAL",
        "  gmsync follow                       every described table, until SIGTERM or Ctrl-C\n"
        "  gmsync follow --table user,card --quiet\n"
        "  gmsync follow --drop-slot           when you stop following PostgreSQL for good",
        flags->selection.options() +
            std::vector<Option>{
                {"--accept-deletes", "", "let a comparison shrink a table to under half", &flags->accept_deletes},
                {"--force", "", "go by this host's clock if the source's is far ahead", &flags->force},
                {"--slot", "NAME", "PostgreSQL's replication slot, in place of this warehouse's own", &flags->slot},
                {"--drop-slot", "", "drop that slot, which frees the WAL that it holds, and exit", &flags->drop_slot},
                rows_per_second_option(flags->max_rows_per_second)},
        [flags](Context& context) { return run_follow(context, *flags); }};
}

}  // namespace gmsync
