#include "report/status_report.hpp"

#include <fmt/core.h>

#include <map>

#include "messages/commands.hpp"
#include "messages/common.hpp"
#include "messages/labels.hpp"
#include "messages/status.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "report/format/common_fields.hpp"
#include "report/format/terminal_text.hpp"
#include "report/format/text_table.hpp"
#include "report/recovery_lines.hpp"

namespace gmsync {
namespace {

std::string status_word(const TableStatus& table) {
    const TableRecord& record = table.record;
    if (table.is_broken()) return tr_in("status", "damaged");
    if (record.state && record.last_run.status == RunStatus::Ok) {
        if (table.followed) return tr_in("status", "following");
        if (record.state->checkpoint.loading) return tr_in("status", "loading");
    }
    return table.enabled ? label_of(record.last_run.status) : tr_in("status", "disabled");
}

std::vector<std::string> cells_of(const TableStatus& table, const Zone& zone) {
    const TableRecord& record = table.record;
    std::vector<std::string> cells{record.table, to_the_second(record.last_run.started_at, zone), status_word(table)};
    if (!record.state || table.is_broken()) return cells;
    const TableState& state = *record.state;
    cells.insert(cells.end(), {describe(table.lag.value()), with_commas(state.live_rows)});
    cells.push_back(state.layout.is_history() ? with_commas(state.gone.count) : "");
    cells.push_back(state.reaches_back_to() ? format_date(*state.reaches_back_to()) : "");
    cells.push_back(state.layout.is_history() || !record.gaps.empty() ? with_commas(std::ssize(record.gaps)) : "");
    return cells;
}

Json table_json(const TableStatus& table, const Zone& zone) {
    const TableRecord& record = table.record;
    const std::optional<TableState>& state = record.state;
    const auto history_from = state ? state->reaches_back_to() : std::nullopt;
    const auto alarm_json = [](const RaisedAlarm& alarm) {
        return Json::object({{"code", alarm.code}, {"message", in_words(alarm.message)}});
    };
    return Json::object({{"table", record.table},
                         {"kind", state ? Json(state->layout.kind) : Json()},
                         {"enabled", table.enabled},
                         {"loading", state && state->checkpoint.loading},
                         {"following", table.followed},
                         {"last_run", to_the_second(record.last_run.started_at, zone)},
                         {"status", record.last_run.status},
                         {"mode", record.last_run.mode},
                         {"error", record.last_run.error ? Json(in_words(*record.last_run.error)) : Json()},
                         {"lag_seconds", table.lag ? Json(in_seconds(*table.lag)) : Json()},
                         {"max_lag_seconds", in_seconds(table.max_lag)},
                         {"live_rows", state ? state->live_rows : 0},
                         {"gone_rows", state ? state->gone.count : 0},
                         {"history_from", history_from ? Json(to_the_second(*history_from)) : Json()},
                         {"gaps", gaps_json(record.gaps, zone)},
                         {"acknowledged_gaps", std::ssize(record.gaps) - std::ssize(record.unacknowledged_gaps())},
                         {"data_as_of", state ? Json(to_the_second(state->checkpoint.data_as_of(), zone)) : Json()},
                         {"findings", Json::array(table.alarms, alarm_json)},
                         {"warnings", warnings_json(table.warnings)}});
}

std::string status_line(const Message& message) {
    return printable(in_words(message)) + "\n";
}

/// An outage fails every table in the same words, among which another failure would be overlooked.
std::string problem_lines(const WarehouseStatus& status) {
    std::vector<std::string> causes;
    std::map<std::string, std::vector<std::string>> tables_by_cause;
    for (const TableStatus& table : status.tables) {
        for (const RaisedAlarm& alarm : table.alarms) {
            // A broken table's last run failed for that very reason.
            if (alarm.code == Alarm::Failed && table.is_broken()) continue;
            std::vector<std::string>& tables = tables_by_cause[in_words(alarm.message)];
            if (tables.empty()) causes.push_back(in_words(alarm.message));
            tables.push_back(table.record.table);
        }
    }
    std::string lines;
    for (const std::string& cause : causes)
        lines += status_line(msg::about_table(listed(tables_by_cause.at(cause)), cause));
    for (const std::string& table : status.never_synced)
        lines += status_line(msg::about_table(table, msg::table_never_synced()));
    return status.tables.empty() && lines.empty() ? tr("None of the chosen tables has been synced yet.") + "\n" : lines;
}

/// A replica's lag concerns every table in the same words, which are said once.
std::string warning_lines(const WarehouseStatus& status) {
    std::string lines;
    std::optional<Message> replica;
    bool is_lag_unknown = false;
    for (const TableStatus& table : status.tables) {
        for (const Warning& warning : table.warnings) {
            if (warning.code != WarningCode::ReplicaBehind) {
                lines += status_line(msg::warning_line(msg::about_table(table.record.table, warning.message)));
            } else if (!replica) {
                replica = warning.message;
            }
        }
        const std::optional<TableState>& state = table.record.state;
        is_lag_unknown =
            is_lag_unknown ||
            (table.enabled && state && state->checkpoint.clock.replication.role == ServerRole::ReplicaOfUnknownLag);
    }
    if (replica) lines += status_line(msg::warning_line(*replica));
    if (is_lag_unknown)
        lines += tr("The source is a replica whose own lag is not included, as the account may not read it; see "
                    "`gmsync inspect`.") +
                 "\n";
    return lines;
}

std::string slot_line(const SlotStatus& status) {
    const LogSlot& slot = status.slot;
    const double mebibytes = static_cast<double>(slot.held_bytes) / (1U << 20U);
    std::vector<std::string> sentences;
    if (slot.is_lost) {
        sentences.push_back(
            tr("The slot {} has lost its WAL, so the next `follow` compares its tables whole.", slot.name));
    } else if (status.holds_too_much) {
        sentences.push_back(
            tr("The slot {} holds {:.1f} MiB of WAL on the source, which is over the limit.", slot.name, mebibytes));
    } else {
        sentences.push_back(tr("The slot {} holds {:.1f} MiB of WAL on the source.", slot.name, mebibytes));
    }
    if (!slot.is_read)
        sentences.push_back(
            tr("Nothing reads it: start `gmsync follow`, or run `gmsync follow --drop-slot --slot {}`.", slot.name));
    return in_paragraph(sentences) + "\n";
}

std::string slot_lines(const WarehouseStatus& status) {
    if (status.slots_error)
        return printable(tr("How much WAL the source holds is not known: {}", in_words(*status.slots_error))) + "\n";
    std::string lines;
    for (const SlotStatus& slot : status.slots) lines += slot_line(slot);
    return lines;
}

Json slot_json(const SlotStatus& status) {
    return Json::object({{"slot", status.slot.name},
                         {"wal_bytes", status.slot.held_bytes},
                         {"active", status.slot.is_read},
                         {"lost", status.slot.is_lost},
                         {"over_limit", status.holds_too_much}});
}

}  // namespace

std::string status_text(const WarehouseStatus& status) {
    const Zone& zone = status.binding.zone;
    TextTable text({{tr_in("status", "table")},
                    {tr_in("status", "last run")},
                    {tr_in("status", "status")},
                    {tr_in("status", "lag"), flush_right},
                    {tr_in("status", "live"), flush_right},
                    {tr_in("status", "gone"), flush_right},
                    {tr_in("status", "history from")},
                    {tr_in("status", "gaps"), flush_right}});
    for (const TableStatus& table : status.tables) text.add(cells_of(table, zone));
    const std::string problems = problem_lines(status);
    return fmt::format(
        "{}\n\n{}\n{}{}",
        printable(status.binding.source == Binding::no_source
                      ? tr("{}, a catalog, in {}", status.warehouse, zone.name())
                      : tr("{}, the archive of {}, in {}", status.warehouse, status.binding.source, zone.name())),
        text.render(), problems.empty() ? tr("No table has failed, is stale, or has a recent gap.") + "\n" : problems,
        warning_lines(status) + slot_lines(status) + recovery_lines(status.recoveries, zone));
}

std::string status_findings_text(const WarehouseStatus& status) {
    std::string lines = problem_lines(status);
    for (const SlotStatus& slot : status.slots) {
        if (slot.holds_too_much) lines += slot_line(slot);
    }
    return lines;
}

std::string acknowledged_text(std::span<const Acknowledgement> tables) {
    std::string text;
    for (const Acknowledgement& table : tables) {
        text += printable(table.gaps + table.incidents == 0
                              ? tr("{}: it has no recent gap or incident to acknowledge", table.table)
                              : tr("{}: acknowledged {} and {}, which stay on record", table.table,
                                   count_of(table.gaps, "gap"), count_of(table.incidents, "incident"))) +
                "\n";
    }
    return text + "\n";
}

std::string status_json(const WarehouseStatus& status) {
    const auto describe_table = [&](const TableStatus& table) { return table_json(table, status.binding.zone); };
    return json_document({{"warehouse", status.warehouse},
                          {"source", status.binding.source},
                          {"timezone", status.binding.zone.name()},
                          {"tables", Json::array(status.tables, describe_table)},
                          {"never_synced", status.never_synced},
                          {"recoveries", recoveries_json(status.recoveries, status.binding.zone)},
                          {"slots", Json::array(status.slots, slot_json)},
                          {"slots_error", error_json(status.slots_error)}});
}

}  // namespace gmsync
