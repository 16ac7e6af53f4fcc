#include "engine/audit/status.hpp"

#include <algorithm>

#include "app/alerts.hpp"
#include "app/arguments.hpp"
#include "app/commands/catalog.hpp"
#include "app/commands/commands.hpp"
#include "app/context.hpp"
#include "app/registry.hpp"
#include "config/input/duration.hpp"
#include "engine/catalog/system_records.hpp"
#include "messages/alerts.hpp"
#include "messages/arguments.hpp"
#include "messages/recovery.hpp"
#include "report/status_report.hpp"

namespace gmsync {
namespace {

struct StatusFlags {
    SelectionFlags selection;
    bool check = false;
    bool ack = false;
    bool prometheus = false;
    bool test_notify = false;
    std::optional<std::string> max_lag;
    std::optional<std::string> max_wal;
};

/// Returns null if no source is set or it has no change log, since `status` needs no source.
std::unique_ptr<ChangeLog> log_of_source(const Context& context) {
    try {
        return open_change_log(context.source_endpoint(), context.trace("log"), {});
    } catch (const Error& error) {
        if (error.fault() != Fault::Usage) throw;
        return nullptr;
    }
}

/// Judges each catalog system by itself, since one that is collected keeps the shared tables fresh for all.
void add_catalog_systems(WarehouseStatus& found, Warehouse& warehouse, const Context& context) {
    for (TableStatus& table : found.tables) {
        if (table.record.table != name_of(CatalogPart::Systems) || table.is_broken()) continue;
        const std::set<std::string> configured = configured_systems(context);
        for (const auto& [name, record] : read_system_records(warehouse)) {
            const auto doubt = doubt_about(record, found.binding.zone);
            if (!doubt || (!configured.empty() && !configured.contains(name))) continue;
            is_overdue(record) ? table.alarms.push_back({Alarm::Stale, *doubt})
                               : table.warnings.push_back({WarningCode::Stale, *doubt});
        }
    }
}

bool is_well(const WarehouseStatus& found) {
    return !found.tables.empty() && found.never_synced.empty() &&
           std::ranges::none_of(found.slots, &SlotStatus::holds_too_much) &&
           std::ranges::all_of(found.tables, [](const TableStatus& table) { return table.alarms.empty(); });
}

ExitCode run(const Context& context, const StatusFlags& flags) {
    if (flags.test_notify && (flags.check || flags.ack || flags.prometheus))
        throw Error(Fault::Usage, msg::test_notify_stands_alone());
    if (flags.test_notify) return test_notify(context);
    if (flags.prometheus && context.flags().json) throw Error(Fault::Usage, msg::prometheus_and_json());
    const auto max_lag = flags.max_lag ? std::optional(parse_duration(*flags.max_lag, "--max-lag")) : std::nullopt;
    const AuditRequest request = context.audit_request(flags.selection.selection());
    const std::int64_t max_wal =
        whole_number(flags.max_wal.value_or("4096"), msg::flag_in_mebibytes("--max-wal"), 0, 1'000'000'000) << 20U;
    if (flags.ack && request.selection.tables.empty()) throw Error(Fault::Usage, msg::name_table_to_acknowledge());
    const Alerts alerts(context, AlertSubject::Status, flags.check ? Effect::Write : Effect::DryRun);
    std::string acknowledged;
    WarehouseStatus found = alerts.watch([&] {
        const auto warehouse = context.existing_warehouse();
        if (flags.ack)
            acknowledged =
                acknowledged_text(acknowledge(request.selection, *warehouse, host_now(), context.lock_wait()));
        WarehouseStatus tables = status(request, *warehouse, host_now(), max_lag);
        add_catalog_systems(tables, *warehouse, context);
        return tables;
    });
    if (const auto log = log_of_source(context); log && log->slots() != nullptr)
        add_slots(found, *log->slots(), max_wal);
    alerts.tell(observe_status(alerts.job(), found));

    const ExitCode health = is_well(found) ? ExitCode::Done : ExitCode::CheckFailed;
    if (flags.prometheus) {
        context.console().print(status_metrics(found));
    } else {
        const auto text = flags.check && context.flags().quiet ? status_findings_text : status_text;
        context.present(
            health, [&] { return acknowledged + text(found); }, [&] { return status_json(found); });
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
            flags->selection.archived_table_options() +
                std::vector<Option>{
                    {"--all", "", "has no effect: status lists every table that was synced", &flags->selection.all},
                    {"--check", "", "exit 3 on a table that is damaged, failed, is stale or has a recent gap",
                     &flags->check},
                    {"--ack", "", "accept the present gaps and incidents of each --table; they stay on record",
                     &flags->ack},
                    {"--max-lag", "DURATION", "stale after this (default: half its retention, a day at most)",
                     &flags->max_lag},
                    {"--max-wal", "MIB", "the most that a PostgreSQL source's slot may hold (default 4096)",
                     &flags->max_wal},
                    {"--prometheus", "", "print the result as Prometheus metrics", &flags->prometheus},
                    {"--test-notify", "", "only send a test message to each channel of \"notify\"; exit 1 if one fails",
                     &flags->test_notify}},
            [flags](Context& context) { return run(context, *flags); }};
}

}  // namespace gmsync
