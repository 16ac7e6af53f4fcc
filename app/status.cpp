#include "engine/status.hpp"

#include <algorithm>

#include "app/arguments.hpp"
#include "app/context.hpp"
#include "config/duration.hpp"
#include "report/status_report.hpp"

namespace gmsync {
namespace {

struct StatusFlags {
    SelectionFlags selection;
    bool check = false;
    bool prometheus = false;
    std::optional<std::string> max_lag;
};

bool is_well(const WarehouseStatus& found) {
    return !found.tables.empty() && found.never_synced.empty() &&
           std::ranges::all_of(found.tables, [](const TableStatus& table) { return table.alarms.empty(); });
}

ExitCode run(const Context& context, const StatusFlags& flags) {
    if (flags.prometheus && context.flags().json) throw Error(Fault::Usage, "give either --prometheus or --json");
    const auto max_lag = flags.max_lag ? std::optional(parse_duration(*flags.max_lag, "--max-lag")) : std::nullopt;
    const AuditRequest request = context.audit_request(flags.selection.selection());
    const WarehouseStatus found = status(request, *context.existing_warehouse(), host_now(), max_lag);

    const ExitCode health = is_well(found) ? ExitCode::Done : ExitCode::CheckFailed;
    if (flags.prometheus) {
        context.console().print(status_metrics(found));
    } else {
        context.present(
            health, [&] { return status_text(found); }, [&] { return status_json(found); });
    }
    return flags.check ? health : ExitCode::Done;
}

}  // namespace

Command status_command() {
    const auto flags = std::make_shared<StatusFlags>();
    return {"status", "Show each table's last run, lag, rows and gaps; needs no source",
            "  gmsync status\n"
            "  gmsync status --check --quiet --max-lag 2h   from cron: silent unless something is wrong\n"
            "  gmsync status --prometheus > gmsync.prom",
            flags->selection.options() +
                std::vector<Option>{
                    {"--check", "", "exit 3 on a table that failed, is stale or has a recent gap", &flags->check},
                    {"--max-lag", "DURATION", "stale after this (default: half its retention, a day at most)",
                     &flags->max_lag},
                    {"--prometheus", "", "print the same as metrics", &flags->prometheus}},
            [flags](Context& context) { return run(context, *flags); }};
}

}  // namespace gmsync
