#include "warehouses/sql/system_tables.hpp"

#include <fmt/core.h>

#include <map>

#include "messages/coded_message.hpp"
#include "model/text.hpp"
#include "policy/gaps.hpp"
#include "warehouses/sql/state_json.hpp"

namespace gmsync::sql {
namespace {

std::optional<Instant> instant_in(const std::optional<std::string>& text) {
    return parse_instant(text.value_or(""));
}

std::int64_t number_in(const std::optional<std::string>& text) {
    return parse_number<std::int64_t>(text.value_or("")).value_or(0);
}

std::optional<Message> error_in(const std::optional<std::string>& english, const std::optional<std::string>& warnings) {
    if (!english) return std::nullopt;
    const auto entries = parse_warnings(warnings.value_or("")).value_or(std::vector<StoredWarning>());
    const auto entry = std::ranges::find(entries, code_of_stored_error, &StoredWarning::code);
    return decode_message(entry == entries.end() ? "" : entry->coded, *english);
}

std::vector<TableState> select_states(const Database& database, const std::string& rest_sql, TextRow parameters) {
    std::vector<TableState> states;
    for (const TextRow& row : database.select_from(
             "_gm_tables", {"SELECT table_name, state FROM _gm_tables " + rest_sql, std::move(parameters), 2})) {
        auto state = parse_state(row[1].value_or(""));
        if (state && state->layout.table == row[0]) states.push_back(std::move(*state));
    }
    return states;
}

std::map<std::string, std::vector<Gap>> select_gaps(const Database& database, const std::string& where_sql,
                                                    TextRow parameters) {
    std::map<std::string, std::vector<Gap>> gaps;
    for (const TextRow& row : database.select_from(
             "_gm_gaps", {"SELECT table_name, gap_start, gap_end, found_at FROM _gm_gaps " + where_sql + " ORDER BY 2",
                          std::move(parameters), 4})) {
        const auto start = instant_in(row[1]);
        const auto end = instant_in(row[2]);
        if (row[0] && start && end) gaps[*row[0]].push_back({*start, *end, instant_in(row[3]).value_or(*end)});
    }
    return gaps;
}

}  // namespace

void insert_system_row(SqlSession& session, std::string_view into, TextRow values) {
    std::vector<std::string> places;
    for (std::size_t i = 1; i <= values.size(); ++i) places.push_back(fmt::format(":{}", i));
    session.query({fmt::format("INSERT INTO {} VALUES ({})", into, join(places)), std::move(values)});
}

std::vector<TableState> read_states(const Database& database) {
    return select_states(database, "ORDER BY table_name", {});
}

std::optional<TableState> read_state(const Database& database, const std::string& table) {
    std::vector<TableState> found = select_states(database, "WHERE table_name = :1", {table});
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<std::string> read_stored_names(const Database& database) {
    std::vector<std::string> names;
    if (database.lacks("_gm_tables")) return names;
    database.session.stream("SELECT stored_name FROM _gm_tables",
                            [&](Record& row) { names.emplace_back(row.value(0, {ValueKind::Text}).value_or("")); });
    return names;
}

std::vector<TableRecord> read_records(const Database& database) {
    std::map<std::string, TableRecord> records;
    for (TableState& state : read_states(database)) {
        TableRecord& record = records[state.layout.table];
        record.last_run.started_at = state.checkpoint.clock.now;
        record.gaps = state.gaps.value_or(std::vector<Gap>());
        record.state = std::move(state);
    }
    for (const TextRow& row :
         database.select_from("_gm_runs", {"SELECT table_name, started_at, status, mode, error, warnings FROM _gm_runs "
                                           "WHERE run_id IN (SELECT MAX(run_id) FROM _gm_runs GROUP BY table_name)",
                                           {},
                                           6})) {
        const auto started_at = instant_in(row[1]);
        if (!row[0] || !started_at) continue;
        records[*row[0]].last_run = {*started_at, from_name<RunStatus>(row[2].value_or("")).value_or(RunStatus::Failed),
                                     from_name<Mode>(row[3].value_or("")), error_in(row[4], row[5])};
    }
    for (const auto& [table, gaps] : select_gaps(database, "", {})) {
        if (records.contains(table)) records[table].gaps = united_gaps(gaps, records[table].gaps);
    }
    for (const TextRow& row : database.select_from(
             "_gm_schemas",
             {"SELECT table_name, changed_at FROM _gm_schemas WHERE version > 1 ORDER BY version", {}, 2})) {
        const auto record = records.find(row[0].value_or(""));
        if (record != records.end()) record->second.schema_changes.push_back(instant_in(row[1]).value_or(Instant()));
    }
    std::vector<TableRecord> list;
    for (auto& [table, record] : records) list.emplace_back(std::move(record)).table = table;
    return list;
}

std::vector<SchemaVersion> read_schemas(const Database& database, const std::string& table) {
    std::vector<SchemaVersion> schemas;
    for (const TextRow& row :
         database.select_from("_gm_schemas", {"SELECT version, changes, columns, changed_at, seq FROM _gm_schemas "
                                              "WHERE table_name = :1 ORDER BY version",
                                              {table},
                                              5})) {
        const int version = parse_number<int>(row[0].value_or("")).value_or(0);
        auto changes = parse_texts(row[1].value_or(""));
        auto columns = parse_columns(row[2].value_or(""));
        const auto since = instant_in(row[3]);
        if (version > 0 && changes && columns && !columns->empty() && since)
            schemas.push_back({version, std::move(*changes), std::move(*columns), *since, number_in(row[4])});
    }
    return schemas;
}

std::vector<Gap> read_gaps(const Database& database, const std::string& table) {
    return select_gaps(database, "WHERE table_name = :1", {table})[table];
}

std::vector<LoggedOperation> read_archive_log(const Database& database) {
    std::vector<LoggedOperation> log;
    for (const TextRow& row : database.select_from(
             "_gm_upkeep",
             {"SELECT table_name, done_at, action, row_count, version_count, event_count FROM _gm_upkeep ORDER BY 2",
              {},
              6})) {
        const auto time = instant_in(row[1]);
        const auto action = from_name<ArchiveOperation>(row[2].value_or(""));
        if (row[0] && time && action)
            log.push_back({*row[0], {*action, *time, {number_in(row[3]), number_in(row[4]), number_in(row[5])}}});
    }
    return log;
}

std::vector<Bookmark> read_bookmarks(const Database& database) {
    std::vector<Bookmark> bookmarks;
    for (const TextRow& row : database.select_from(
             "_gm_bookmarks",
             {"SELECT kind, reader, table_name, reached FROM _gm_bookmarks ORDER BY 1, 2, 3", {}, 4})) {
        const auto kind = from_name<ReaderKind>(row[0].value_or(""));
        if (kind && row[1] && row[2]) bookmarks.push_back({*kind, *row[1], *row[2], number_in(row[3])});
    }
    return bookmarks;
}

void write_state(const Database& database, const TableState& state, TableAge age) {
    TextRow values{std::string(name_of(state.layout.kind)),
                   {},
                   {},
                   format_state(state, database.zone),
                   state.layout.name,
                   state.layout.table};
    if (const auto days = state.zipper_days()) {
        values[1] = format_date(days->first);
        values[2] = format_date(days->last);
    }
    if (age == TableAge::Old) {
        database.session.query(
            {"UPDATE _gm_tables SET kind = :1, first_day = :2, last_day = :3, state = :4, "
             "stored_name = :5 WHERE table_name = :6",
             std::move(values)});
        return;
    }
    insert_system_row(database.session, "_gm_tables (kind, first_day, last_day, state, stored_name, table_name)",
                      std::move(values));
}

void write_schema(const Database& database, const std::string& table, const SchemaVersion& schema) {
    insert_system_row(
        database.session, "_gm_schemas (table_name, version, seq, changed_at, changes, columns)",
        {table, std::to_string(schema.version), std::to_string(schema.seq), database.instant_text(schema.since),
         format_texts(schema.changes), format_columns(schema.columns)});
}

void replace_gaps(const Database& database, const std::string& table, std::span<const Gap> gaps) {
    delete_system_rows(database, "_gm_gaps", table);
    for (const Gap& gap : gaps) {
        insert_system_row(database.session, "_gm_gaps (table_name, gap_start, gap_end, found_at)",
                          {table, database.instant_text(gap.start), database.instant_text(gap.end),
                           database.instant_text(gap.found_at)});
    }
}

void write_archive_log(const Database& database, const std::string& table, const ArchiveLogEntry& record) {
    const RecordCounts& counts = record.counts;
    insert_system_row(database.session,
                      "_gm_upkeep (table_name, done_at, action, row_count, version_count, event_count)",
                      {table, database.instant_text(record.time), std::string(name_of(record.action)),
                       std::to_string(counts.rows), std::to_string(counts.versions), std::to_string(counts.events)});
}

void delete_bookmark(SqlSession& session, const Bookmark& bookmark) {
    session.query({"DELETE FROM _gm_bookmarks WHERE kind = :1 AND reader = :2 AND table_name = :3",
                   {std::string(name_of(bookmark.kind)), bookmark.reader, bookmark.table}});
}

void write_bookmark(SqlSession& session, const Bookmark& bookmark) {
    delete_bookmark(session, bookmark);
    TextRow values{std::string(name_of(bookmark.kind)), bookmark.reader, bookmark.table,
                   std::to_string(bookmark.position)};
    insert_system_row(session, "_gm_bookmarks (kind, reader, table_name, reached)", std::move(values));
}

void delete_system_rows(const Database& database, std::string_view system_table, const std::string& table) {
    database.session.query({fmt::format("DELETE FROM {} WHERE table_name = :1", system_table), {table}});
}

}  // namespace gmsync::sql
