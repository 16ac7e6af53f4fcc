#include "warehouses/sql/dialect.hpp"

#include <fmt/core.h>

#include "db/quoting.hpp"

namespace gmsync::sql {

std::string assignment_list(const Assignments& changes, const std::string& prefix) {
    std::vector<std::string> list;
    for (const Assignment& change : changes) list.push_back(prefix + change.column + " = " + change.value);
    return join(list);
}

std::string json_pairs(std::span<const Hash> keys) {
    std::vector<std::string> pairs;
    for (const Hash key : keys) pairs.push_back(fmt::format("[{},{}]", key.first, key.second));
    return "[" + join(pairs, ",") + "]";
}

std::string newest_version_id(const std::string& table_sql, std::string_view first_sql, std::string_view second_sql,
                              const std::string& condition) {
    return fmt::format(
        "(SELECT o._gm_id FROM {} AS o WHERE o._gm_key = {} AND o._gm_key2 = {} AND {} "
        "ORDER BY o.start_time DESC LIMIT 1)",
        table_sql, first_sql, second_sql, condition);
}

std::string Dialect::replace_view(const std::string& name, const std::string& sql) const {
    return fmt::format("CREATE OR REPLACE VIEW {} AS\n{}", table(name), sql);
}

std::string Dialect::create_index(const std::string& index, const std::string& name,
                                  const std::string& columns_sql) const {
    return fmt::format("CREATE INDEX IF NOT EXISTS {} ON {} {}", quote_name(index), table(name), columns_sql);
}

std::string Dialect::drop_index(const std::string& index, const std::string& /*name*/) const {
    return "DROP INDEX IF EXISTS " + table(index);
}

std::string Dialect::create_temporary(const TemporaryTable& temporary) const {
    return fmt::format("CREATE TEMP TABLE {} ({})", temporary.name, join(temporary.definitions));
}

std::string Dialect::drop_temporary(const TemporaryTable& temporary) const {
    return "DROP TABLE " + temporary.name;
}

std::string Dialect::update_from(const std::string& name, const std::string& alias, const Assignments& changes,
                                 const std::string& from_sql, const std::string& condition) const {
    return fmt::format("UPDATE {} AS {} SET {} FROM {} WHERE {}", table(name), alias, assignment_list(changes),
                       from_sql, condition);
}

std::string Dialect::delete_selected(const std::string& name, const std::string& sql) const {
    return fmt::format("DELETE FROM {} WHERE (_gm_id, _gm_key) IN ({})", table(name), sql);
}

std::string Dialect::delete_listed(const std::string& name, std::span<const RowLocator> rows) const {
    std::vector<std::string> pairs;
    for (const RowLocator row : rows) pairs.push_back(fmt::format("({}, {})", row.id, row.key));
    return delete_selected(name,
                           fmt::format("SELECT column1 AS id, column2 AS held FROM (VALUES {}) AS v", join(pairs)));
}

std::string Dialect::instant_text(Instant time, const Zone& zone) const {
    // Either a text column or a time column takes this.
    return format_time(zone.wall(time)) + format_offset(zone.offset_at(time));
}

std::string Dialect::is_distinct(const std::string& sql, const std::string& other_sql) const {
    return sql + " IS DISTINCT FROM " + other_sql;
}

std::string Dialect::with_days(const std::string& sql) const {
    return fmt::format(
        "WITH RECURSIVE _gm_days(dt, last_day) AS (\n"
        "  {}\n"
        "  UNION ALL SELECT {}, d.last_day FROM _gm_days AS d WHERE d.dt < d.last_day)",
        sql, day_after("d.dt"));
}

std::string Dialect::distinct_table_names(const std::string& system_table) const {
    return fmt::format(
        "WITH RECURSIVE t(name) AS (SELECT MIN(table_name) FROM {0} UNION ALL "
        "SELECT (SELECT MIN(table_name) FROM {0} WHERE table_name > t.name) FROM t WHERE t.name IS NOT NULL) "
        "SELECT name FROM t WHERE name IS NOT NULL",
        system_table);
}

}  // namespace gmsync::sql
