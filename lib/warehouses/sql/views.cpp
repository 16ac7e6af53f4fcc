#include "warehouses/sql/views.hpp"

#include <fmt/core.h>

#include "db/quoting.hpp"
#include "warehouses/sql/indexes.hpp"

// In each view the source's columns come last, so that a new one can be added under whatever was built on the view.
namespace gmsync::sql {
namespace {

std::string values(Part from, const Layout& layout) {
    std::vector<std::string> list;
    for (const Column& column : layout.columns) {
        list.push_back("t." + quote_name(name_in(from, column)));
        if (name_in(from, column) != column.zip_name) list.back() += " AS " + quote_name(column.zip_name);
    }
    return join(list);
}

std::string rows_by_birthday(const Layout& layout, const Dialect& dialect) {
    return fmt::format("SELECT {} AS dt, {} AS _gm_op, {}\nFROM {} AS t", indexed_day("_gm_created", dialect),
                       dialect.as_text("'c'"), values(Part::Rows, layout), dialect.table(layout.name));
}

std::string versions_of_its_key(const Layout& layout, const Dialect& dialect) {
    // Equal rows of a keyless table share a key, and are told apart by their ids. The CASE hides the hash's second half
    // from PostgreSQL, which would expect it to leave one version, and so read them all.
    return fmt::format(
        "SELECT 1 FROM {} AS o WHERE o._gm_key = t._gm_key AND {}", dialect.table(layout.zip_name()),
        layout.key.empty() ? "o._gm_row = t._gm_row" : "CASE WHEN o._gm_key2 = t._gm_key2 THEN TRUE ELSE FALSE END");
}

std::string daily_op(const Layout& layout, const Dialect& dialect) {
    // The search goes backwards, since the version that was in force at midnight is the last one to start before it.
    return fmt::format(
        "CASE ({1} AND o.start_time < {0} AND o.end_time >= {0} ORDER BY o.start_time DESC LIMIT 1) "
        "WHEN 1 THEN 'u' ELSE 'c' END",
        indexed_day("start_time", dialect), versions_of_its_key(layout, dialect));
}

std::string is_last_of_its_day(const Layout& layout, const Dialect& dialect) {
    // The day of the horizon, and those before it, lack some of their versions.
    const std::string is_whole_day =
        layout.horizon ? " AND t.start_time >= " + dialect.boundary(start_of_day(*layout.horizon) + one_day) : "";
    // With NOT EXISTS, PostgreSQL would pair all versions of a key with each other, and leave the index unused.
    return fmt::format("({} AND o.start_time > t.start_time AND o.start_time < {} LIMIT 1) IS NULL{}",
                       versions_of_its_key(layout, dialect), dialect.day_after(indexed_day("start_time", dialect)),
                       is_whole_day);
}

std::string last_versions_of_the_day(const Layout& layout, const Dialect& dialect) {
    return fmt::format("SELECT {} AS dt,\n  {} AS _gm_op,\n  {}\nFROM {} AS t\nWHERE {}",
                       indexed_day("start_time", dialect), dialect.as_text(daily_op(layout, dialect)),
                       values(Part::Versions, layout), dialect.table(layout.zip_name()),
                       is_last_of_its_day(layout, dialect));
}

/// Comparing every version with every day would take quadratic time. So the calendar is cut into blocks of a few
/// widths, and a version is joined only to the two blocks from its start on, of the least width that it fits in.
std::string versions_as_each_day_ended(const Layout& layout, const Dialect& dialect) {
    constexpr int whole_calendar = 1 << 23;
    const std::string first_day = dialect.day_number("t.start_time");
    std::string widths = fmt::format("SELECT {} AS width", whole_calendar);
    std::string width = "CASE";
    for (const int days : {2, 8, 32, 128, 512}) {
        widths += fmt::format(" UNION ALL SELECT {}", days);
        width += fmt::format("\n    WHEN {0} - {1} <= {2} THEN {2}", dialect.day_number("t.end_time"), first_day, days);
    }
    width += fmt::format(" ELSE {} END", whole_calendar);

    const std::string days = dialect.with_days(
        fmt::format("SELECT first_day, last_day FROM {} WHERE table_name = {} AND first_day <= last_day",
                    dialect.table("_gm_tables"), quote_text(layout.table)));
    // DISTINCT makes the warehouse compute the blocks once, and look them up for each version.
    const std::string blocks = fmt::format(
        "SELECT DISTINCT d.dt, w.width, {0} - {0} % w.width - b.back * w.width AS block\n"
        "  FROM _gm_days AS d, ({1}) AS w, (SELECT 0 AS back UNION ALL SELECT 1) AS b",
        dialect.day_number("d.dt"), widths);
    return fmt::format(
        "{0}\nSELECT d.dt AS dt, {1}\nFROM {2} AS t CROSS JOIN (\n  {3}) AS d\n"
        "WHERE {4} <= d.dt AND {5} > d.dt\n  AND d.width = {6}\n  AND d.block = {7} - {7} % {6}",
        days, values(Part::Versions, layout), dialect.table(layout.zip_name()), blocks, dialect.day_of("t.start_time"),
        dialect.day_of("t.end_time"), width, first_day);
}

}  // namespace

std::vector<std::string> view_names(const Layout& layout) {
    if (layout.zipper != ZipperState::None) return {layout.increment_name(), layout.daily_full_name()};
    if (layout.is_history()) return {layout.increment_name()};
    return {};
}

std::vector<std::string> replace_views(const Layout& layout, const Dialect& dialect) {
    std::vector<std::string> statements;
    if (layout.zipper != ZipperState::None) {
        statements.push_back(
            dialect.replace_view(layout.daily_full_name(), versions_as_each_day_ended(layout, dialect)));
    }
    if (layout.has_increment_of_rows()) {
        statements.push_back(dialect.replace_view(layout.increment_name(), rows_by_birthday(layout, dialect)));
    } else if (layout.zipper != ZipperState::None) {
        statements.push_back(dialect.replace_view(layout.increment_name(), last_versions_of_the_day(layout, dialect)));
    }
    return statements;
}

void remake_views(const Database& database, const Layout& layout, const CatalogListing& catalog) {
    const std::vector<std::string> names = view_names(layout);
    if (std::ranges::any_of(names, [&](const std::string& view) { return catalog.find(view) == nullptr; }))
        database.session.define(replace_views(layout, database.dialect));
}

std::string is_among(const DailyChanges& changes, const Layout& layout, const Dialect& dialect) {
    return fmt::format("{} = '{}' AND {} = '{}' AND {}", indexed_day("start_time", dialect), format_date(changes.day),
                       daily_op(layout, dialect), name_of(changes.op), is_last_of_its_day(layout, dialect));
}

}  // namespace gmsync::sql
