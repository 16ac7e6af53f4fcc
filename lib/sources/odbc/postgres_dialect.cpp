#include "sources/odbc/postgres_dialect.hpp"

#include <fmt/core.h>

#include "db/declared_type.hpp"
#include "db/postgres/schemas.hpp"
#include "db/stamp_sql.hpp"
#include "messages/odbc.hpp"
#include "model/text.hpp"
#include "sources/odbc/chunk_size.hpp"
#include "sources/odbc/column_types.hpp"

namespace gmsync::odbc {
namespace {

/// Row security would hide rows without a word; with it off, a table that has any is an error.
constexpr std::string_view snapshot_settings =
    "SELECT set_config(name, value, true) FROM (VALUES ('TimeZone', 'UTC'), ('DateStyle', 'ISO'), "
    "('IntervalStyle', 'postgres'), ('extra_float_digits', '3'), ('row_security', 'off'), ('statement_timeout', '0'), "
    "('idle_in_transaction_session_timeout', '0'), ('cursor_tuple_fraction', '1')) AS settings (name, value)";

/// The driver turns infinite times into real ones and drops zones, so the server spells the values. Unless a DSN says
/// otherwise it holds every result in memory, so the rows come from a cursor.
class PostgresDialect final : public Dialect {
public:
    using Dialect::Dialect;

    void enter(const std::string& schema) override {
        require_exact_text(Reading::Text, msg::use_unicode_driver());
        scope_ = {.schema = schema.empty() ? connection_.query("SELECT current_schema()").at(0).at(0) : schema};
    }

    SourceClock clock() override {
        return clock_from(
            "SELECT to_char(clock_timestamp() AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), "
            "extract(timezone FROM now())::int");
    }

    void begin(const std::string& table) override {
        connection_.begin_repeatable_read();
        // The lock comes before the snapshot, to which a table that was rewritten in between would look empty.
        connection_.query(
            fmt::format("SET TRANSACTION READ ONLY; SET LOCAL lock_timeout = '20s'; LOCK TABLE {} IN ACCESS SHARE MODE",
                        table_name(table)));
        connection_.query(std::string(snapshot_settings));
    }

    std::vector<std::string> partition_tables() override {
        std::vector<std::string> names;
        for (const auto& row :
             connection_.query("SELECT relname FROM pg_class c WHERE relispartition AND " + is_in_schema()))
            names.push_back(row.at(0));
        return names;
    }

    [[nodiscard]] std::optional<FactQueries> facts(std::span<const std::string> tables) const override {
        const auto from = [&](std::string_view what, std::string_view joined, std::string_view rest = "") {
            return about(tables, what, joined).append(rest);
        };
        return FactQueries{
            from("obj_description(c.oid, 'pg_class'), greatest(c.reltuples, 0)::bigint, "
                 "c.relpages * current_setting('block_size')::bigint, (c.relkind <> 'f')::int",
                 ""),
            from("attname, format_type(atttypid, atttypmod), col_description(c.oid, attnum), '', "
                 "(SELECT collname FROM pg_collation WHERE oid = attcollation), 0, "
                 "has_table_privilege(c.oid, 'SELECT')::int, CASE WHEN attnotnull THEN 'NO' ELSE 'YES' END",
                 " JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped", " ORDER BY attnum"),
            // The rows of a table include those of its heirs, which its indexes do not cover.
            from("i.relname, (indisunique AND indisvalid AND indpred IS NULL AND "
                 "NOT (c.relhassubclass AND c.relkind = 'r'))::int, 1",
                 " JOIN pg_index ON indrelid = c.oid JOIN pg_class i ON i.oid = indexrelid"),
            from("p.relname, pg_get_expr(p.relpartbound, p.oid), greatest(p.reltuples, 0)::bigint",
                 " JOIN pg_inherits ON inhparent = c.oid JOIN pg_class p ON p.oid = inhrelid AND p.relispartition",
                 " ORDER BY p.relname")};
    }

    std::vector<std::string> schemas() override {
        std::vector<std::string> names;
        for (const auto& row : connection_.query(std::string(postgres::schemas_query))) names.push_back(row.at(0));
        return names;
    }

    [[nodiscard]] std::optional<DescriptionQueries> description_queries(
        std::span<const std::string> tables) const override {
        const FactQueries known = facts(tables).value();
        return DescriptionQueries{
            known.tables, known.columns,
            about(tables,
                  "CASE WHEN indisprimary THEN 'PRIMARY' ELSE i.relname END, "
                  "(NOT indisunique OR indpred IS NOT NULL)::int, place + 1, attname",
                  " JOIN pg_index ON indrelid = c.oid AND indisvalid JOIN pg_class i ON i.oid = indexrelid"
                  " CROSS JOIN generate_series(0, indnkeyatts - 1) place"
                  " LEFT JOIN pg_attribute ON attrelid = c.oid AND attnum = indkey[place]"),
            known.partitions};
    }

    /// Every account may read pg_class.
    bool is_dropped(const std::string& table) override {
        return connection_.query(about({&table, 1}, "1", "") + " AND NOT relispartition").empty();
    }

    void retype(SourceColumn& column) const override {
        const std::string& declared = column.declared;
        const int digits = type_argument(declared, 0).value_or(6);
        if (is_like(declared, {"boolean", "smallint"})) {
            column.type = {ValueKind::Int16};
        } else if (is_like(declared, {"bigint", "oid"})) {
            column.type = {ValueKind::Int64};
        } else if (declared == "bytea") {
            column.type = {ValueKind::Binary};
        } else if (is_like(declared, {"timestamp* time zone"})) {
            column.type = {declared.ends_with("with time zone") ? ValueKind::Timestamp : ValueKind::DateTime, 0,
                           digits};
        } else if (is_like(declared, {"time* without time zone"})) {
            column.type = {ValueKind::Time, 0, digits};
        } else if (is_like(declared, {"text", "character*", "numeric", "uuid", "json", "jsonb", "xml", "*[]"})) {
            column.type = {ValueKind::Text};
        } else if (!is_like(declared, {"integer", "numeric(*)", "real", "double precision", "date"})) {
            copy_as_text(column);
        }
    }

    [[nodiscard]] bool enforces_primary_keys() const override { return true; }
    [[nodiscard]] bool can_page_by(const SourceColumn& column) const override {
        return is_like(column.declared,
                       {"integer", "bigint", "uuid", "text", "character varying", "character varying(*)"});
    }

    [[nodiscard]] Message index_advice(const std::string& table, std::span<const std::string> columns) const override {
        return postgres_index_ddl(table_name(table), columns);
    }
    [[nodiscard]] std::string text_literal(std::string_view text) const override {
        return "E" + Dialect::text_literal(replace_all(std::string(text), "\\", "\\\\"));
    }
    [[nodiscard]] std::string time_literal(ValueKind kind, WallTime time) const override {
        return enclose(dated_text(kind, time), '\'');
    }
    [[nodiscard]] std::string is_real_date(const std::string& column) const override {
        return fmt::format("{0} >= '0001-01-02' AND {0} < '10000-01-01'", column);
    }
    [[nodiscard]] std::string is_no_date(const std::string& column) const override {
        return fmt::format("{0} IS NULL OR {0} < '0001-01-02'", column);
    }

    [[nodiscard]] Term term(const SourceColumn& column, const std::string& expression) const override {
        if (column.type.is_floating()) return {expression + "::float8", Reading::Double};
        if (column.type.kind == ValueKind::Binary) return {expression, Reading::Bytes};
        if (column.declared == "boolean") return {expression + "::int::text", Reading::Text};
        if (column.type.kind != ValueKind::Text || column.declared == "text" ||
            column.declared.starts_with("character varying"))
            return {expression + "::text", Reading::Text};
        // A cast would drop the padding of a character(n), and IS NULL is true of a record whose fields all are.
        return {fmt::format("CASE WHEN num_nulls({0}) = 0 THEN format('%s', {0}) END", expression), Reading::Text};
    }

    void stream(const Select& select, const RowsVisitor& visit) override {
        const std::vector<Reading> readings = readings_of(select);
        connection_.query("DECLARE gm_rows NO SCROLL CURSOR FOR " + sql_with_limit(select));
        for (ChunkSize chunk;; chunk.start_next()) {
            connection_.stream(fmt::format("FETCH {} FROM gm_rows", chunk.rows()), readings, [&](const RowBatch& rows) {
                chunk.see(rows);
                visit(rows);
            });
            if (chunk.rows_seen() < chunk.rows()) break;
        }
        connection_.query("CLOSE gm_rows");
    }

private:
    [[nodiscard]] std::string about(std::span<const std::string> tables, std::string_view what,
                                    std::string_view joined) const {
        return fmt::format("SELECT c.relname, {} FROM pg_class c{} WHERE {} AND c.relname IN ({})", what, joined,
                           is_in_schema(), text_list(tables));
    }

    [[nodiscard]] std::string is_in_schema() const {
        return fmt::format("c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = {})",
                           text_literal(scope_.schema));
    }
};

}  // namespace

std::unique_ptr<Dialect> postgres_dialect(Connection& connection) {
    return std::make_unique<PostgresDialect>(connection);
}

}  // namespace gmsync::odbc
