#include "warehouses/postgres/dialect.hpp"

#include <fmt/core.h>

#include "db/postgres/binary_format.hpp"
#include "db/quoting.hpp"
#include "warehouses/sql/columns.hpp"

namespace gmsync::postgres {
namespace {

/// Converts a value to text in SQL, spelled just as conform() spells it.
std::string as_text(const std::string& sql, ColumnType type) {
    const int length = type.scale == 0 ? 19 : 20 + type.scale;
    switch (type.kind) {
    case ValueKind::Float: return as_text(fmt::format("CAST({} AS double precision)", sql), {ValueKind::Double});
    case ValueKind::Double:
        return fmt::format(
            "CASE WHEN abs({0}) >= 1e-15 AND abs({0}) < 1e15 THEN CAST(CAST(CAST({0} AS text) AS numeric) AS text) "
            "ELSE replace(lower(CAST({0} AS text)), 'infinity', 'inf') END",
            sql);
    case ValueKind::Time:
        if (type.scale == 0) return fmt::format("CAST({} AS text)", sql);
        return fmt::format("split_part({0}, '.', 1) || '.' || rpad({1}, greatest(length({1}), {2}), '0')",
                           fmt::format("CAST({} AS text)", sql),
                           fmt::format("split_part(CAST({} AS text), '.', 2)", sql), type.scale);
    case ValueKind::DateTime:
    case ValueKind::Timestamp:
        // The second part is empty unless a loosely typed source gave more digits than its column declared.
        return fmt::format(
            "CASE WHEN {3} < '0001-01-01' OR {3} = 'infinity' THEN CAST({3} AS text) "
            "ELSE left({0}, {1}) || rtrim(substr({0}, {1} + 1), '.0'){2} END",
            fmt::format("to_char({}, 'YYYY-MM-DD HH24:MI:SS.US')", sql), length,
            type.kind == ValueKind::Timestamp ? " || '+00:00'" : "", sql);
    default: return fmt::format("CAST({} AS text)", sql);
    }
}

}  // namespace

NameRules PostgresDialect::name_rules() const {
    return {.max_bytes = 63, .reserved_columns = {"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"}};
}

std::string PostgresDialect::table(const std::string& name) const {
    return quote_name(schema_) + "." + quote_name(name);
}

std::string PostgresDialect::type_name(ColumnType type) const {
    return postgres::type_name(type);
}

std::string PostgresDialect::resume_serial(const std::string& name, const std::string& column) const {
    return fmt::format("SELECT setval(pg_get_serial_sequence({}, {}), MAX({})) FROM {}", quote_text(table(name)),
                       quote_text(column), quote_name(column), table(name));
}

std::string PostgresDialect::comment_on(const std::string& name, const sql::Field* column,
                                        const std::string& text) const {
    const std::string object =
        column == nullptr ? "TABLE " + table(name) : "COLUMN " + table(name) + "." + quote_name(column->name);
    return fmt::format("COMMENT ON {} IS {}", object, quote_text(repair_utf8(text.substr(0, text.find('\0')))));
}

std::string PostgresDialect::key_index(std::span<const sql::Field> key) const {
    // A B-tree refuses a row whose entry is over some 2,700 bytes, which would stop the table; a hash has no limit.
    constexpr int most_bytes = 2400;
    int bytes = 0;
    std::size_t fitting = 0;
    for (; fitting < std::min(key.size(), sql::most_index_columns); ++fitting) {
        const ColumnType type = key[fitting].type;
        bytes += type.is_string() ? 4 * type.precision + 8 : 48;
        if (bytes > most_bytes || (type.is_string() && type.precision == 0)) break;
    }
    if (fitting > 0) return "(" + sql::name_list(key.first(fitting)) + ")";
    // The first column of a longer key may repeat in every row, which takes a hash index quadratic time. SP-GiST has no
    // limit either, but is only for text.
    const bool may_repeat = key.size() > 1 && key.front().type.kind == ValueKind::Text;
    return fmt::format("USING {} ({})", may_repeat ? "spgist" : "hash", sql::name_list(key.first(1)));
}

std::optional<std::string> PostgresDialect::literal(ColumnType type, const std::string& value,
                                                    const Zone& /*zone*/) const {
    if (!CopyBuffer().value(type, value)) return std::nullopt;
    return quote_text(type.kind == ValueKind::Binary ? "\\x" + to_hex(value) : value);
}

std::string PostgresDialect::remove_duplicates(const std::string& name) const {
    return fmt::format(
        "DELETE FROM {0} AS t USING {0} AS o WHERE o._gm_key = t._gm_key AND o._gm_id = t._gm_id AND t._gm_id > 0 AND "
        "o.ctid < t.ctid",
        table(name));
}

std::string PostgresDialect::rows_by_key(const std::string& name, const std::string& comma_list) const {
    // OFFSET keeps the planner from starting with another condition, which without statistics it takes to be rare.
    return fmt::format(
        "unnest(CAST('{{{}}}' AS bigint[])) AS _gm_keys(value), LATERAL (SELECT * FROM {} WHERE _gm_key = "
        "_gm_keys.value OFFSET 0) "
        "AS t",
        comma_list, table(name));
}

std::string PostgresDialect::newest_by_key(const std::string& name, std::span<const Hash> keys,
                                           const std::string& condition) const {
    std::vector<std::string> firsts;
    std::vector<std::string> seconds;
    for (const Hash key : keys) {
        firsts.push_back(std::to_string(key.first));
        seconds.push_back(std::to_string(key.second));
    }
    return fmt::format(
        "unnest(CAST('{{{}}}' AS bigint[]), CAST('{{{}}}' AS bigint[])) AS _gm_keys(first, second), "
        "LATERAL (SELECT * FROM {} WHERE _gm_key = _gm_keys.first AND _gm_key2 = _gm_keys.second AND {} "
        "ORDER BY start_time DESC LIMIT 1) AS t",
        join(firsts, ","), join(seconds, ","), table(name), condition);
}

std::string PostgresDialect::json_without(const std::string& sql, std::span<const std::string> names) const {
    std::vector<std::string> quoted;
    for (const std::string& name : names) quoted.push_back(quote_text(name));
    return fmt::format("NULLIF({} - ARRAY[{}], '{{}}')", sql, join(quoted));
}

std::string PostgresDialect::json_union(const std::string& sql, const std::string& other_sql) const {
    return fmt::format("NULLIF(COALESCE({}, '{{}}') || COALESCE({}, '{{}}'), '{{}}')", sql, other_sql);
}

std::string PostgresDialect::json_renamed(const std::string& sql, const std::string& from,
                                          const std::string& to) const {
    return fmt::format("jsonb_strip_nulls(jsonb_build_object({}, {} -> {}))", quote_text(to), sql, quote_text(from));
}

std::string widened(const std::string& sql, ColumnType from, ColumnType to, const Zone& zone) {
    if (to.kind == ValueKind::Text) return as_text(sql, from);
    if (to.kind == ValueKind::Binary) return fmt::format("convert_to({}, 'UTF8')", as_text(sql, from));
    if (from.kind == ValueKind::Timestamp)
        return fmt::format("{} AT TIME ZONE INTERVAL {}", sql, quote_text(zone.name()));
    return fmt::format("CAST({} AS {})", sql, type_name(to));
}

}  // namespace gmsync::postgres
