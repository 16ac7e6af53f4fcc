#include "policy/alerts/observations.hpp"

#include <algorithm>

#include "messages/alerts.hpp"
#include "messages/arguments.hpp"
#include "messages/common.hpp"
#include "messages/databases.hpp"
#include "messages/recovery.hpp"
#include "messages/status.hpp"
#include "messages/tables.hpp"
#include "messages/trust.hpp"
#include "model/text.hpp"
#include "policy/alerts/server_words.hpp"

namespace gmsync {
namespace {

bool has_code(const Message& message, const MessageText& text) {
    return message.text().code == text.code;
}

bool is_advised(const Message& message, const MessageText& advice) {
    return message.advice() != nullptr && has_code(*message.advice(), advice);
}

bool is_connection_refused(const Error& error) {
    return error.fault() == Fault::Unreachable || has_code(error.message(), msg::cannot_connect) ||
           is_advised(error.message(), msg::check_path_and_rights);
}

/// An error of a connection begins with the server's address, or with the path of a file.
std::optional<AlertSubject> server_named_in(const Message& message, const AlertJob& job) {
    const auto* named = message.arguments().empty() ? nullptr : std::get_if<std::string>(&message.arguments()[0].value);
    if (named == nullptr) return std::nullopt;
    const auto is_named = [&](const std::string& address) {
        return address == *named || address == "sqlite:" + *named;
    };
    if (is_named(job.warehouse)) return AlertSubject::Warehouse;
    return is_named(job.source) ? std::optional(AlertSubject::Source) : std::nullopt;
}

bool tells_of_damage(const Message& message) {
    return is_advised(message, msg::restore_or_reset) || is_advised(message, msg::restore_from_backup) ||
           has_code(message, msg::file_is_corrupt) || has_code(message, msg::binding_lost);
}

/// Whoever typed the command sees these errors, and they say nothing of the archive.
bool is_mistyped_command(const Message& message) {
    constexpr std::array codes{msg::unknown_table.code, msg::table_and_kind_disagree.code, msg::flag_missing.code,
                               msg::flag_number_too_small.code};
    return std::ranges::count(codes, message.text().code) > 0;
}

/// `follow` does a sync's work on a table, and a backup makes the same tests as `archive check`.
AlertKey key_of(const AlertJob& job, AlertCode code, const std::string& table) {
    if (job.subject == AlertSubject::Follow && !table.empty()) return {AlertSubject::Sync, code, table};
    if (job.subject == AlertSubject::Backup && code == AlertCode::Damaged) return {AlertSubject::Check, code, table};
    return {job.subject, code, table, job.target};
}

AlertFinding finding_of_error(const AlertJob& job, const std::string& table, const Error& error) {
    const Message words = without_server_words(error.message());
    if (!is_connection_refused(error))
        return {key_of(job, tells_of_damage(error.message()) ? AlertCode::Damaged : AlertCode::Failed, table), words};
    const auto server = server_named_in(error.message(), job);
    return {server ? AlertKey{*server, AlertCode::Unreachable} : key_of(job, AlertCode::Unreachable, ""), words};
}

bool has_warning(std::span<const Warning> warnings, WarningCode code) {
    return std::ranges::count(warnings, code, &Warning::code) > 0;
}

void observe_alarm(Observation& seen, const TableStatus& table, const RaisedAlarm& alarm) {
    const RunRecord& run = table.record.last_run;
    const auto key = [&](AlertCode code) { return AlertKey{AlertSubject::Sync, code, table.record.table}; };
    switch (alarm.code) {
    case Alarm::Damaged: return seen.found.push_back({key(AlertCode::Damaged), alarm.message});
    case Alarm::Stale: return seen.found.push_back({key(AlertCode::Stale), alarm.message});
    case Alarm::Gap: return seen.found.push_back({key(AlertCode::Gap), alarm.message});
    case Alarm::Failed: break;
    }
    const Message cause = run.error ? without_server_words(*run.error) : alarm.message;
    const AlertCode code = tells_of_damage(cause) ? AlertCode::Damaged : AlertCode::Failed;
    if (!table.is_broken()) seen.found.push_back({.key = key(code), .message = cause, .logged_at = run.started_at});
}

void observe_table_status(Observation& seen, const TableStatus& table) {
    const std::string& name = table.record.table;
    for (const AlertCode code :
         {AlertCode::Damaged, AlertCode::Stale, AlertCode::Gap, AlertCode::RowsDeleted, AlertCode::RetentionCut})
        seen.cleared.insert({AlertSubject::Sync, code, name});
    const AlertKey failure{AlertSubject::Sync, AlertCode::Failed, name};
    if (!table.enabled) seen.cleared.insert(failure);
    if (table.record.last_run.status == RunStatus::Ok)
        seen.logged_successes[failure] = table.record.last_run.started_at;
    for (const RaisedAlarm& alarm : table.alarms) observe_alarm(seen, table, alarm);
    for (const Warning& warning : table.warnings) {
        if (!has_code(warning.message, msg::acknowledged_finding)) observe_warning(seen, name, warning);
    }
}

}  // namespace

std::optional<AlertSubject> unreached_server(const AlertJob& job, const Error& error) {
    // A connection that is cut on every try, before any table has begun, is as good as none.
    if (!is_connection_refused(error) && error.fault() != Fault::Transient) return std::nullopt;
    return server_named_in(error.message(), job);
}

Observation observe_failed_run(const AlertJob& job, const Error& error) {
    if (is_mistyped_command(error.message()) || error.fault() == Fault::Locked) return {};
    AlertFinding finding = finding_of_error(job, "", error);
    if (const auto server = unreached_server(job, error)) finding.key = {*server, AlertCode::Unreachable};
    return {.found = {std::move(finding)}};
}

Observation observe_run(const AlertJob& job) {
    Observation seen{.cleared = {{AlertSubject::Warehouse, AlertCode::Unreachable},
                                 key_of(job, AlertCode::Failed, ""),
                                 key_of(job, AlertCode::Damaged, ""),
                                 key_of(job, AlertCode::Unreachable, "")}};
    if (job.subject == AlertSubject::Sync || job.subject == AlertSubject::Follow)
        seen.cleared.insert({AlertSubject::Source, AlertCode::Unreachable});
    return seen;
}

void observe_table(Observation& seen, const AlertJob& job, const std::string& table,
                   const std::optional<Error>& error) {
    if (!error) {
        seen.cleared.insert({key_of(job, AlertCode::Failed, table), key_of(job, AlertCode::Damaged, table)});
    } else if (error->fault() != Fault::Locked) {
        seen.found.push_back(finding_of_error(job, table, *error));
    }
}

void observe_warning(Observation& seen, const std::string& table, const Warning& warning) {
    const auto add = [&](AlertCode code, const Message& message, bool is_occurrence) {
        seen.found.push_back({{AlertSubject::Sync, code, table}, message, is_occurrence});
    };
    const Message to_acknowledge = msg::acknowledge_to_silence(warning.message, table);
    switch (warning.code) {
    case WarningCode::Gap: return add(AlertCode::Gap, to_acknowledge, true);
    // An application may delete rows all day, so further deletions wait for the reminder.
    case WarningCode::RowsDeleted:
        return add(AlertCode::RowsDeleted, msg::list_deleted_rows(to_acknowledge, table), false);
    case WarningCode::RetentionCut: return add(AlertCode::RetentionCut, to_acknowledge, false);
    case WarningCode::SensitiveColumn: return add(AlertCode::SensitiveColumn, warning.message, true);
    case WarningCode::SchemaChange:
        return add(AlertCode::SchemaChanged, warning.message.with_advice(msg::archive_follows_columns()), true);
    default: return;
    }
}

Observation observe_sync(const AlertJob& job, std::span<const TableResult> tables, ArchiveAge age) {
    Observation seen = observe_run(job);
    seen.archive_age = age;
    for (const TableResult& result : tables) {
        // A table that was left to `follow` has not been looked at.
        if (result.status == RunStatus::Skipped || result.mode == Mode::Follow) continue;
        observe_table(seen, job, result.table, result.error);
        for (const Warning& warning : result.warnings) observe_warning(seen, result.table, warning);
        if (result.error) continue;
        if (!has_warning(result.warnings, WarningCode::ReplicaBehind))
            seen.cleared.insert({AlertSubject::Sync, AlertCode::Stale, result.table});
        if (result.mode == Mode::First && age == ArchiveAge::Established)
            seen.found.push_back(
                {{AlertSubject::Sync, AlertCode::NewTable, result.table}, msg::new_table_archived(), true});
    }
    return seen;
}

Observation observe_check(const AlertJob& job, std::span<const ArchiveResult> tables) {
    Observation seen = observe_run(job);
    for (const ArchiveResult& result : tables) {
        observe_table(seen, job, result.table, result.error);
        // A sync's tests for damage are among those of a check.
        if (!result.error && result.damage.empty())
            seen.cleared.insert({AlertSubject::Sync, AlertCode::Damaged, result.table});
        if (result.damage.empty()) continue;
        std::vector<Message> causes;
        for (const DamageFound& damage : result.damage) causes.push_back(damage.message.without_advice());
        // A sound system table is not listed, so its alert has to be the run's if it is ever to be cleared.
        seen.found.push_back(
            result.is_system_table
                ? AlertFinding{key_of(job, AlertCode::Damaged, ""), msg::system_tables_missing(result.table)}
                : AlertFinding{key_of(job, AlertCode::Damaged, result.table),
                               msg::verbatim(causes).with_advice(msg::restore_or_reset(result.table))});
    }
    return seen;
}

Observation observe_system(const AlertJob& job, const SystemResult& result) {
    const auto key = [&](AlertCode code) { return AlertKey{AlertSubject::Catalog, code, result.system}; };
    if (result.error && unreached_server(job, *result.error) == AlertSubject::Warehouse)
        return observe_failed_run(job, *result.error);
    Observation seen = observe_run(job);
    if (!result.error && result.is_whole) seen.cleared.insert({key(AlertCode::Unreachable), key(AlertCode::Failed)});
    if (result.error && result.error->fault() != Fault::Locked) {
        const bool is_unreached = is_connection_refused(*result.error) || result.error->fault() == Fault::Transient;
        seen.found.push_back({key(is_unreached ? AlertCode::Unreachable : AlertCode::Failed),
                              without_server_words(result.error->message())});
    }
    for (const Warning& warning : result.warnings) {
        if (warning.code == WarningCode::BreakingChange)
            seen.found.push_back({key(AlertCode::SchemaChanged), warning.message, true});
        if (warning.code == WarningCode::SensitiveColumn)
            seen.found.push_back({key(AlertCode::SensitiveColumn), warning.message, true});
    }
    return seen;
}

Observation observe_status(const AlertJob& job, const WarehouseStatus& status) {
    Observation seen = observe_run(job);
    for (const TableStatus& table : status.tables) observe_table_status(seen, table);
    for (const std::string& table : status.never_synced)
        seen.found.push_back({{AlertSubject::Sync, AlertCode::Stale, table}, msg::table_never_synced()});
    if (status.tables.empty() && status.never_synced.empty())
        seen.found.push_back({key_of(job, AlertCode::Failed, ""), msg::nothing_synced_yet()});
    for (const auto& [slot, holds_too_much] : status.slots) {
        const AlertKey key{AlertSubject::Follow, AlertCode::Stale, "", slot.name};
        seen.cleared.insert(key);
        if (holds_too_much)
            seen.found.push_back({key, msg::slot_over_limit(slot.name, with_commas(slot.held_bytes >> 20U))});
    }
    return seen;
}

}  // namespace gmsync
