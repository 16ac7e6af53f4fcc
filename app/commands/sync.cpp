#include "app/commands/sync.hpp"

#include <algorithm>

#include "app/commands/commands.hpp"
#include "app/registry.hpp"
#include "app/source_guard.hpp"
#include "app/table_results.hpp"
#include "engine/sync/failed_start.hpp"
#include "messages/commands.hpp"

namespace gmsync {
namespace {

/// A run that has found none of its tables has failed, although none of them has.
std::optional<Message> lack_of_tables(const Context& context, std::span<const TableResult> tables) {
    if (std::ranges::count(tables, RunStatus::Skipped, &TableResult::status) < std::ssize(tables)) return std::nullopt;
    const std::string source = address_of(context.source_endpoint());
    return tables.size() == 1 ? msg::sync_found_no_such_table(source, tables.front().table)
                              : msg::sync_found_no_table(source);
}

struct SyncOutcome {
    std::vector<TableResult> tables;
    ArchiveAge age = ArchiveAge::Established;
    std::optional<std::set<std::string>> undescribed_tables;
};

SyncOutcome sync_or_log_failure(const Context& context, const Alerts& alerts, const SyncRequest& request) {
    SyncOutcome outcome;
    try {
        SyncPorts ports = sync_ports(context, outcome.age);
        if (alerts.is_on())
            ports.on_undescribed_tables = [&](std::set<std::string> tables) {
                outcome.undescribed_tables = std::move(tables);
            };
        outcome.tables = sync(request, ports);
    } catch (const Error& error) {
        log_failed_start(context, alerts, request, error);
        throw;
    }
    return outcome;
}

Observation observation_of(const Context& context, const AlertJob& job, const SyncOutcome& outcome) {
    if (const auto lack = lack_of_tables(context, outcome.tables))
        return observe_failed_run(job, {Fault::Failed, *lack});
    Observation seen = observe_sync(job, outcome.tables, outcome.age);
    seen.undescribed_tables = outcome.undescribed_tables;
    seen.is_good_sync = outcome_of_errors<TableResult>(outcome.tables) == ExitCode::Done;
    return seen;
}

}  // namespace

std::vector<Option> SyncFlags::options() {
    return selection.options() +
           std::vector<Option>{
               {"--full", "", "compare every row, not only the recent ones", &full},
               {"--dry-run", "", "show what would change, and write nothing", &dry_run},
               {"--accept-deletes", "", "let a table shrink to under half", &accept_deletes},
               {"--accept-source", "", "follow the site to another host, port or database", &accept_source},
               {"--force", "", "go on with a wrong clock; with --accept-source, also with an older or unlike site",
                &force},
               {"--jobs", "N", "sync this many tables at a time (default 1); no effect in a SQLite warehouse", &jobs},
               rows_per_second_option(max_rows_per_second),
           };
}

SyncRequest SyncFlags::request(const Context& context, AlertSubject subject) const {
    const Effect effect = dry_run ? Effect::DryRun : Effect::Write;
    return {
        .descriptors = Alerts(context, subject, effect).watch([&] { return context.descriptors(); }),
        .selection = selection.selection(),
        .options = {.full = full,
                    .accept_deletes = accept_deletes,
                    .accept_source = accept_source,
                    .force = force,
                    .effect = effect,
                    .lock_wait = context.lock_wait()},
        .timezone = context.settings().timezone,

        .jobs = static_cast<std::size_t>(whole_number(jobs.value_or("1"), "--jobs", 1, 32)),
        .max_rows_per_second = rows_per_second(max_rows_per_second),
    };
}

SyncPorts sync_ports(const Context& context, ArchiveAge& age) {
    const auto announce = [&context, &age](const std::string& address, const Binding& binding) {
        age = ArchiveAge::New;
        // A cron job that lacks its settings must not start a second archive unnoticed.
        if (context.flags().quiet && context.settings().warehouse_choice == WarehouseChoice::Named) return;
        context.console().note(msg::warehouse_created(address, binding.source, binding.zone.name()));
    };
    // The guard runs once here, and not again for each worker's connection.
    require_distinct_databases(context.source_endpoint(), context.settings().warehouse);
    return {.source = [&context] { return open_source(context.source_endpoint(), context.trace("source")); },
            .warehouse = [&context] { return context.warehouse(); },
            .scratch_warehouse = open_scratch_warehouse,
            .progress = context.progress(),
            .on_created = announce};
}

void log_failed_start(const Context& context, const Alerts& alerts, const SyncRequest& request, const Error& error) {
    // A refused run promises that it has written nothing.
    if (error.fault() == Fault::Usage || error.fault() == Fault::Locked) return;
    if (unreached_server(alerts.job(), error) == AlertSubject::Warehouse) return;
    record_failed_start(request, *open_source(context.source_endpoint(), {}), *context.warehouse(), error);
}

ExitCode present_sync(const Context& context, const SyncReport& report, ExitCode outcome) {
    if (const auto lack = lack_of_tables(context, report.tables)) {
        outcome = ExitCode::Failed;
        context.console().error(*lack);
    }
    context.present(
        outcome, [&] { return sync_text(report); }, [&] { return sync_json(report); });
    return outcome;
}

ExitCode run_sync(const Context& context, const SyncRequest& request, SyncReport::Subject subject) {
    const auto started = std::chrono::steady_clock::now();
    const Alerts alerts(context, AlertSubject::Sync, request.options.effect);
    const SyncOutcome outcome = alerts.watch([&] { return sync_or_log_failure(context, alerts, request); });
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    tell_problems<TableResult>(context, outcome.tables);
    alerts.tell(observation_of(context, alerts.job(), outcome));
    return present_sync(context, {outcome.tables, subject, request.options.effect == Effect::DryRun, seconds},
                        outcome_of_errors<TableResult>(outcome.tables));
}

Command sync_command() {
    const auto flags = std::make_shared<SyncFlags>();
    return {
        .name = "sync",
        .summary = "Bring the warehouse up to date",
        .examples =
            "  gmsync sync                                  every described table\n"
            "  gmsync sync --table task_status --quiet      one table, from cron\n"
            "  gmsync sync --kind history --full --dry-run  what would a whole comparison find?\n"
            "  gmsync sync --all --source mysql://me@db1/shop --warehouse sqlite:shop.db",
        .options = flags->options(),
        .run =
            [flags](Context& context) { return run_sync(context, flags->request(context), SyncReport::Subject::Rows); },
    };
}

}  // namespace gmsync
