#include "app/sync_run.hpp"

#include <algorithm>

#include "app/context.hpp"
#include "app/registry.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

ExitCode outcome_of(std::span<const TableResult> tables) {
    if (std::ranges::count(tables, RunStatus::Skipped, &TableResult::status) == std::ssize(tables))
        return ExitCode::Failed;
    ExitCode outcome = ExitCode::Done;
    for (const TableResult& table : tables) {
        if (!table.error) continue;
        if (table.error->fault() != Fault::Locked) return ExitCode::Failed;
        outcome = ExitCode::Locked;
    }
    return outcome;
}

void tell_problems(const Context& context, std::span<const TableResult> tables) {
    // An outage fails every table in the same words, which are said once.
    std::map<std::string, std::vector<std::string>> failures;
    for (const TableResult& table : tables) {
        for (const Warning& warning : table.warnings) context.console().warn(table.table + ": " + warning.message);
        if (table.error) failures[table.error->what()].push_back(table.table);
    }
    for (const auto& [message, names] : failures) context.console().error(join(names) + ": " + message);
    if (std::ranges::count(tables, RunStatus::Skipped, &TableResult::status) < std::ssize(tables)) return;
    context.console().error(
        fmt::format("{} has {}; check the database's name and the account's grants, or use --all for tables that have "
                    "no descriptor",
                    address_of(context.settings().source.value()),
                    tables.size() == 1 ? "no table '" + tables.front().table + "'" : "none of the chosen tables"));
}

}  // namespace

std::vector<Option> SyncFlags::options() {
    return selection.options() +
           std::vector<Option>{
               {"--full", "", "compare every row, not only the recent ones", &full},
               {"--dry-run", "", "show what would change, and write nothing", &dry_run},
               {"--accept-deletes", "", "let a table shrink to under half", &accept_deletes},
               {"--accept-source", "", "follow the site to another host, port or database", &accept_source},
               {"--jobs", "N", "tables at a time, into PostgreSQL (default 1)", &jobs},
               rows_per_second_option(max_rows_per_second),
           };
}

SyncRequest SyncFlags::request(const Context& context) const {
    return {
        .descriptors = context.descriptors(),
        .selection = selection.selection(),
        .options = {.full = full,
                    .accept_deletes = accept_deletes,
                    .effect = dry_run ? Effect::DryRun : Effect::Write,
                    .lock_wait = context.lock_wait()},
        .timezone = context.settings().timezone,
        .accept_source = accept_source,
        .jobs = static_cast<std::size_t>(whole_number(jobs.value_or("1"), "--jobs", 1, 32)),
        .max_rows_per_second = rows_per_second(max_rows_per_second),
    };
}

ExitCode run_sync(const Context& context, const SyncRequest& request, SyncReport::Subject subject) {
    const auto started = std::chrono::steady_clock::now();
    const auto announce = [&](const std::string& address, const Binding& binding) {
        // A cron job that lacks its settings must not start a second archive unnoticed.
        if (context.flags().quiet && context.settings().warehouse_choice == WarehouseChoice::Named) return;
        context.console().note(fmt::format("created the warehouse {} for {}, with times in {}", address, binding.source,
                                           binding.zone.name()));
    };
    const std::vector<TableResult> tables = sync(request, {.source = [&] { return context.source(); },
                                                           .warehouse = [&] { return context.warehouse(); },
                                                           .scratch_warehouse = open_scratch_warehouse,
                                                           .progress = context.progress(),
                                                           .on_created = announce});
    const SyncReport report{tables, subject, request.options.effect == Effect::DryRun,
                            std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count()};
    const ExitCode outcome = outcome_of(tables);
    tell_problems(context, tables);
    context.present(
        outcome, [&] { return sync_text(report); }, [&] { return sync_json(report); });
    return outcome;
}

}  // namespace gmsync
