#include "warehouses/mysql/dialect.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "db/quoting.hpp"
#include "warehouses/mysql/values.hpp"
#include "warehouses/sql/columns.hpp"

namespace gmsync::mysql_warehouse {
namespace {

/// The catalog limits a comment's length, and takes no character beyond U+FFFF.
std::string comment_clause(const std::string& text) {
    constexpr std::size_t most_characters = 1024;
    const std::string valid = repair_utf8(text.substr(0, text.find('\0')));
    std::string kept;
    for (std::size_t at = 0, characters = 0; at < valid.size() && characters < most_characters; ++characters) {
        const auto lead = static_cast<unsigned char>(valid[at]);
        const std::size_t length = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        kept += length < 4 ? valid.substr(at, length) : "\uFFFD";
        at += length;
    }
    return " COMMENT " + quote_text(kept);
}

class MysqlDialect final : public sql::Dialect {
public:
    MysqlDialect(const Session& session, const ShadowTables& shadow_tables)
        : session_(session), shadow_tables_(shadow_tables) {}

    [[nodiscard]] NameRules name_rules() const override {
        // A table's name is also a file's, in which a Chinese character takes five bytes of the 255.
        return {.max_bytes = 147,
                .max_characters = 64,
                .has_mysql_limits = true,
                .reserved_columns = {"db_row_id", "db_trx_id", "db_roll_ptr", "fts_doc_id"},
                .reserved_table_prefixes = {"#mysql50#"}};
    }
    [[nodiscard]] bool allows_parallel_writes() const override { return true; }
    [[nodiscard]] std::string table(const std::string& name) const override {
        return quote_name(shadow_tables_.working_name(name));
    }

    [[nodiscard]] std::string type_name(ColumnType type) const override { return column_type(type); }
    [[nodiscard]] std::string field_type(const sql::Field& field) const override {
        return field.holds_source_values ? column_type(field.type) : own_column_type(field.type);
    }
    [[nodiscard]] std::string json_type() const override { return "LONGTEXT"; }
    [[nodiscard]] bool has_unique_ids() const override { return true; }
    [[nodiscard]] std::string serial_type() const override { return "BIGINT AUTO_INCREMENT PRIMARY KEY"; }
    // Replication, and servers with sql_require_primary_key, want a key on every table.
    [[nodiscard]] std::string spare_key() const override { return "_gm_place " + serial_type() + " INVISIBLE"; }
    [[nodiscard]] bool differ(ColumnType from, ColumnType to) const override {
        return column_type(from) != column_type(to) || needs_conforming(from, to);
    }

    [[nodiscard]] std::string inline_comment(const std::string& text, sql::Commented what) const override {
        return text.empty() || what == sql::Commented::Table ? "" : comment_clause(text);
    }
    [[nodiscard]] std::string comment_on(const std::string& name, const sql::Field* column,
                                         const std::string& text) const override {
        const std::string subject =
            column == nullptr ? "" : fmt::format(" MODIFY {} {}", quote_name(column->name), field_type(*column));
        return "ALTER TABLE " + table(name) + subject + comment_clause(text);
    }
    [[nodiscard]] std::string table_options() const override {
        // Persistent statistics call a table empty for a while after its load, and a batch then scans it for each row.
        return " ENGINE = InnoDB ROW_FORMAT = DYNAMIC STATS_PERSISTENT = 0 COLLATE " + session_.collation();
    }
    [[nodiscard]] bool shares_index_names() const override { return false; }
    [[nodiscard]] std::string create_index(const std::string& index, const std::string& name,
                                           const std::string& columns_sql) const override {
        // MySQL takes a new index to have one value, until it is analyzed.
        return fmt::format("CREATE INDEX {0} ON {1} {2}; ANALYZE TABLE {1}", quote_name(index), table(name),
                           columns_sql);
    }
    [[nodiscard]] std::string drop_index(const std::string& index, const std::string& name) const override {
        return fmt::format("DROP INDEX {} ON {}", quote_name(index), table(name));
    }
    [[nodiscard]] std::string key_index(std::span<const sql::Field> key) const override {
        std::vector<std::string> parts;
        for (const sql::Field& field : key.first(std::min(key.size(), sql::most_index_columns))) {
            parts.push_back(quote_name(field.name) + (is_long(field.type) ? fmt::format("({})", indexed_prefix) : ""));
        }
        return "(" + join(parts) + ")";
    }
    [[nodiscard]] bool indexes_expressions() const override { return false; }
    [[nodiscard]] std::string day_column(const std::string& column) const override {
        return fmt::format("_gm_day DATE AS ({}) STORED INVISIBLE", day_of(column));
    }

    // A temporary table outlives a rollback. TRUNCATE would commit, and DELETE would leave the rows to be passed over.
    [[nodiscard]] std::string create_temporary(const sql::TemporaryTable& temporary) const override {
        return fmt::format("{}; CREATE TEMPORARY TABLE {} ({}, {}){}", drop_temporary(temporary), temporary.name,
                           join(temporary.definitions), spare_key(), table_options());
    }
    [[nodiscard]] std::string empty_temporary(const sql::TemporaryTable& temporary) const override {
        return create_temporary(temporary);
    }
    [[nodiscard]] std::string drop_temporary(const sql::TemporaryTable& temporary) const override {
        return "DROP TEMPORARY TABLE IF EXISTS " + temporary.name;
    }
    [[nodiscard]] std::string update_from(const std::string& name, const std::string& alias,
                                          const sql::Assignments& changes, const std::string& from_sql,
                                          const std::string& condition) const override {
        return fmt::format("UPDATE {} STRAIGHT_JOIN {} AS {} SET {} WHERE {}", from_sql, table(name), alias,
                           sql::assignment_list(changes, alias + "."), condition);
    }
    [[nodiscard]] std::string delete_selected(const std::string& name, const std::string& sql) const override {
        return fmt::format("DELETE t FROM ({}) AS d STRAIGHT_JOIN {} AS t ON t._gm_id = d.id AND t._gm_key = d.held",
                           sql, table(name));
    }
    [[nodiscard]] std::string delete_listed(const std::string& name, std::span<const RowLocator> rows) const override {
        std::vector<std::string> pairs;
        for (const RowLocator row : rows) pairs.push_back(fmt::format("[{},{}]", row.id, row.key));
        return delete_selected(name, fmt::format("SELECT id, held FROM JSON_TABLE('[{}]', '$[*]' COLUMNS "
                                                 "(id BIGINT PATH '$[0]', held BIGINT PATH '$[1]')) AS v",
                                                 join(pairs, ",")));
    }

    [[nodiscard]] std::optional<std::string> literal(ColumnType type, const std::string& value,
                                                     const Zone& /*zone*/) const override {
        std::string sql;
        return append_literal(sql, {"", type, true}, value) ? std::optional(sql) : std::nullopt;
    }
    [[nodiscard]] std::string instant_text(Instant time, const Zone& /*zone*/) const override {
        return format_time(as_utc_wall(time));
    }
    [[nodiscard]] std::string as_text(const std::string& sql) const override { return sql; }
    [[nodiscard]] std::string is_distinct(const std::string& sql, const std::string& other_sql) const override {
        return fmt::format("NOT ({} <=> {})", sql, other_sql);
    }
    /// MySQL gives up on a key that outgrows its sort buffer.
    [[nodiscard]] std::string sort_key(const std::string& sql, ColumnType type) const override {
        return is_long(type) ? fmt::format("LEFT({}, 255)", sql) : sql;
    }
    [[nodiscard]] std::string day_after(const std::string& sql) const override {
        return "(" + sql + " + INTERVAL 1 DAY)";
    }
    [[nodiscard]] std::string day_number(const std::string& sql) const override { return "TO_DAYS(" + sql + ")"; }
    /// Recursion would end after 1,000 days, in MariaDB without an error.
    [[nodiscard]] std::string with_days(const std::string& sql) const override {
        return fmt::format(
            "WITH _gm_days AS (SELECT s.first_day + INTERVAL (CAST(n.place AS SIGNED) - 1) DAY AS dt FROM ({}) AS s,\n"
            "  JSON_TABLE(CONCAT('[', REPEAT('0,', COALESCE(DATEDIFF(s.last_day, s.first_day), 0)), '0]'), '$[*]'"
            " COLUMNS (place FOR ORDINALITY)) AS n)",
            sql);
    }
    [[nodiscard]] std::string distinct_table_names(const std::string& system_table) const override {
        return "SELECT DISTINCT table_name FROM " + system_table;
    }
    [[nodiscard]] std::string rows_by_key(const std::string& name, const std::string& comma_list) const override {
        return fmt::format(
            "JSON_TABLE('[{}]', '$[*]' COLUMNS (_gm_wanted BIGINT PATH '$')) AS k STRAIGHT_JOIN {} AS t "
            "ON t._gm_key = k._gm_wanted",
            comma_list, table(name));
    }
    [[nodiscard]] std::string newest_by_key(const std::string& name, std::span<const Hash> keys,
                                            const std::string& condition) const override {
        return fmt::format(
            "JSON_TABLE('{}', '$[*]' COLUMNS (_gm_first BIGINT PATH '$[0]', _gm_second BIGINT PATH '$[1]')) AS k "
            "STRAIGHT_JOIN {} AS t ON t._gm_id = {}",
            sql::json_pairs(keys), table(name),
            sql::newest_version_id(table(name), "k._gm_first", "k._gm_second", condition));
    }

    /// MariaDB's JSON_REMOVE passes over a name that is not ASCII.
    [[nodiscard]] std::string json_without(const std::string& sql, std::span<const std::string> names) const override {
        nlohmann::json nulls = nlohmann::json::object();
        for (const std::string& name : names) nulls[name] = nullptr;
        return json_union(sql, quote_text(nulls.dump()));
    }
    [[nodiscard]] std::string json_union(const std::string& sql, const std::string& other_sql) const override {
        return fmt::format("NULLIF(CAST(JSON_MERGE_PATCH(COALESCE({}, '{{}}'), COALESCE({}, '{{}}')) AS CHAR), '{{}}')",
                           sql, other_sql);
    }
    [[nodiscard]] std::string json_renamed(const std::string& sql, const std::string& from,
                                           const std::string& to) const override {
        return fmt::format("CONCAT({}, JSON_EXTRACT({}, {}), '}}')", quote_text("{" + nlohmann::json(to).dump() + ":"),
                           sql, quote_text("$." + nlohmann::json(from).dump()));
    }

private:
    const Session& session_;
    const ShadowTables& shadow_tables_;
};

}  // namespace

std::unique_ptr<sql::Dialect> make_dialect(const Session& session, const ShadowTables& shadow_tables) {
    return std::make_unique<MysqlDialect>(session, shadow_tables);
}

}  // namespace gmsync::mysql_warehouse
