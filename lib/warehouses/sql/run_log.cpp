#include "warehouses/sql/run_log.hpp"

#include <fmt/core.h>

#include "db/quoting.hpp"
#include "messages/coded_message.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "warehouses/sql/state_json.hpp"
#include "warehouses/sql/system_schema.hpp"
#include "warehouses/sql/system_tables.hpp"

namespace gmsync::sql {
namespace {

/// Returns 0 for NULL, and for a system table that is missing.
std::int64_t select_number(const Database& database, std::string_view system_table, const std::string& select) {
    const auto rows = database.select_from(system_table, {select, {}, 1});
    return rows.empty() ? 0 : parse_number<std::int64_t>(rows[0][0].value_or("")).value_or(0);
}

StoredWarning as_stored(std::string_view code, const Message& message) {
    return {std::string(code), repair_utf8(in_words(message, Language::English)), encode_message(message)};
}

/// Each is a FROM clause for the rows that are no longer needed.
struct OldLogs {
    std::string runs;
    std::string removals;
};

OldLogs find_old_logs(const Database& database, const std::string& table, LogLimits limits) {
    const std::string ours = "table_name = " + quote_text(table);
    const std::string old =
        fmt::format("{} AND started_at < {}", ours, quote_text(database.instant_text(limits.before)));
    const auto highest = [&](std::string_view column, const std::string& condition) {
        return select_number(database, "_gm_runs",
                             fmt::format("SELECT MAX({}) FROM _gm_runs WHERE {}", column, condition));
    };
    return {fmt::format("FROM _gm_runs WHERE {} AND run_id NOT IN ({}, {})", old, highest("run_id", ours),
                        highest("run_id", old + " AND seq IS NOT NULL")),
            fmt::format("FROM _gm_removed WHERE {} AND seq <= {}", ours,
                        std::min(limits.exported_seq, highest("seq", old)))};
}

/// These are the first three columns of `_gm_runs`.
struct RunKey {
    RunKey(const RowBatch& runs, std::size_t row)
        : id(parse_number<std::int64_t>(runs.at(row, 0).value()).value()),
          table(runs.at(row, 1).value()),
          started_at(parse_instant(runs.at(row, 2).value()).value()) {}

    std::int64_t id;
    std::string table;
    Instant started_at;
};

/// If `_gm_runs` was emptied, later runs may have taken the ids of the copy's. They move up, since ids give the order.
void make_room_for_runs(const Database& database, WarehouseSnapshot& copy) {
    std::int64_t last_id = 0;
    Instant last_start;
    copy.scan_system_table("_gm_runs", [&](RowBatch&& runs) {
        for (std::size_t row = 0; row < runs.rows(); ++row) {
            const RunKey run(runs, row);
            last_id = std::max(last_id, run.id);
            last_start = std::max(last_start, run.started_at);
        }
    });
    const std::string later = "started_at > " + quote_text(database.instant_text(last_start));
    const auto number = [&](const std::string& select) { return select_number(database, "_gm_runs", select); };
    if (number(fmt::format("SELECT COUNT(*) FROM _gm_runs WHERE {} AND run_id <= {}", later, last_id)) == 0) return;
    database.execute_all({fmt::format("UPDATE _gm_runs SET run_id = run_id + {} WHERE {}",
                                      std::max(last_id, number("SELECT MAX(run_id) FROM _gm_runs")), later),
                          database.dialect.resume_serial("_gm_runs", "run_id")});
}

}  // namespace

void write_run(const Database& database, const TableResult& result, Instant time, std::optional<std::int64_t> seq) {
    const RowCounts& counts = result.counts;
    TextRow values{result.table, database.instant_text(time), std::string(name_of(result.status))};
    values.push_back(result.mode ? std::optional<std::string>(name_of(*result.mode)) : std::nullopt);
    values.push_back(seq ? std::optional(std::to_string(*seq)) : std::nullopt);
    for (const auto count : {counts.read, counts.inserted, counts.updated, counts.gone, counts.opened, counts.closed}) {
        values.emplace_back(std::to_string(count));
    }
    values.emplace_back(fmt::format("{:.3f}", result.seconds));
    std::vector<StoredWarning> warnings;
    for (const Warning& warning : result.warnings)
        warnings.push_back(as_stored(name_of(warning.code), warning.message));
    if (result.error) warnings.push_back(as_stored(code_of_stored_error, result.error->message()));
    values.emplace_back(format_warnings(warnings));
    values.push_back(result.error ? std::optional(warnings.back().message) : std::nullopt);
    insert_system_row(
        database.session,
        "_gm_runs (table_name, started_at, status, mode, seq, rows_read, inserted, updated, gone, opened, closed, "
        "seconds, warnings, error)",
        std::move(values));
}

std::vector<RunPair> read_changing_runs(const Database& database, const std::string& table) {
    const auto wall = [&](const std::optional<std::string>& text) {
        const auto time = parse_instant(text.value_or(""));
        return time ? std::optional(database.zone.wall(*time)) : std::nullopt;
    };
    const auto number = [](const std::optional<std::string>& text) {
        return parse_number<std::int64_t>(text.value_or(""));
    };
    std::vector<RunPair> runs;
    // The oldest run that is left changed something for certain only if it was the first load.
    for (const TextRow& row : database.select_from(
             "_gm_runs", {"SELECT seq, previous, started_at, previous_seq FROM (SELECT seq, mode, started_at, "
                          "LAG(started_at) OVER w AS previous, "
                          "LAG(seq) OVER w AS previous_seq FROM _gm_runs WHERE table_name = :1 AND seq IS NOT NULL "
                          "WINDOW w AS (ORDER BY run_id)) AS r WHERE seq > previous_seq OR (previous IS NULL AND mode "
                          "= 'first') ORDER BY seq",
                          {table},
                          4})) {
        if (number(row[0]) && wall(row[2]))
            runs.push_back({*number(row[0]), wall(row[1]), *wall(row[2]), number(row[3]).value_or(0)});
    }
    return runs;
}

void mask_messages(const Database& database, const std::function<bool(std::string&)>& mask) {
    for (TextRow& row : database.select_from(
             "_gm_runs",
             {"SELECT error, warnings, run_id FROM _gm_runs WHERE error IS NOT NULL OR warnings <> '[]'", {}, 3})) {
        auto warnings = parse_warnings(row[1].value_or("")).value_or(std::vector<StoredWarning>());
        bool masked = row[0] && mask(*row[0]);
        for (StoredWarning& warning : warnings) {
            if (!mask(warning.message)) continue;
            // The value is among the arguments too, perhaps as a number or in parts, which a mask would miss.
            warning.coded.clear();
            masked = true;
        }
        row[1] = format_warnings(warnings);
        if (masked) database.session.query({"UPDATE _gm_runs SET error = :1, warnings = :2 WHERE run_id = :3", row});
    }
}

LogCounts count_old_logs(const Database& database, const std::string& table, LogLimits limits) {
    const OldLogs old = find_old_logs(database, table, limits);
    return {select_number(database, "_gm_runs", "SELECT COUNT(*) " + old.runs),
            select_number(database, "_gm_removed", "SELECT COUNT(*) " + old.removals)};
}

void trim_logs(const Database& database, const std::string& table, LogLimits limits) {
    database.require_system_tables();
    const OldLogs old = find_old_logs(database, table, limits);
    database.execute_all({"DELETE " + old.runs, "DELETE " + old.removals});
}

void trim_runs_without_table(const Database& database, Instant before) {
    database.require_system_tables();
    for (const TextRow& row :
         database.session.query({"SELECT table_name FROM _gm_runs GROUP BY table_name HAVING MAX(seq) IS NULL", {}, 1}))
        trim_logs(database, row[0].value_or(""), {before});
}

void restore_runs(const Database& database, WarehouseSnapshot& copy, const std::map<std::string, Instant>& tables) {
    make_room_for_runs(database, copy);
    copy.scan_system_table("_gm_runs", [&](RowBatch&& runs) {
        std::map<std::string, std::size_t> row_of_id;
        for (std::size_t row = 0; row < runs.rows(); ++row) {
            const RunKey run(runs, row);
            const auto table = tables.find(run.table);
            if (table != tables.end() && run.started_at >= table->second) row_of_id[std::to_string(run.id)] = row;
        }
        if (row_of_id.empty()) return;
        std::vector<std::string> ids;
        for (const auto& entry : row_of_id) ids.push_back(entry.first);
        for (const TextRow& present :
             database.session.query({"SELECT run_id FROM _gm_runs WHERE run_id IN (" + join(ids) + ")", {}, 1}))
            row_of_id.erase(*present[0]);
        RowBatch missing(runs.width());
        for (const auto& entry : row_of_id) missing.add_row(runs, entry.second);
        if (missing.rows() > 0) put_system_rows(database, system_table_named("_gm_runs"), missing);
    });
}

}  // namespace gmsync::sql
