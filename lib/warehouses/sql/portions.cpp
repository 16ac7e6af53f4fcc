#include "warehouses/sql/portions.hpp"

#include "db/quoting.hpp"
#include "warehouses/sql/indexes.hpp"
#include "warehouses/sql/row_codec.hpp"

namespace gmsync::sql {
namespace {

std::string in_slice(const Dialect& dialect, const Layout& layout, Part part, const Slice& slice) {
    std::string has_ids = fmt::format("t._gm_id BETWEEN {} AND {}", slice.first_id, slice.first_id + Slice::ids - 1);
    const std::string is_day = slice.day ? "= " + quote_text(format_date(*slice.day)) : "IS NULL";
    if (part == Part::Rows) return layout.is_history() ? indexed_day("_gm_created", dialect) + " " + is_day : has_ids;
    return fmt::format("t.dt {} AND t.dp = '{}'{}", is_day, name_of(slice.state.value()),
                       slice.state == VersionState::Active ? " AND " + has_ids : "");
}

}  // namespace

std::string in_portion(const Dialect& dialect, const Layout& layout, Part part, const Portion& portion) {
    std::string condition = portion.slice ? in_slice(dialect, layout, part, *portion.slice) : "1 = 1";
    // With both ends, a planner that has no statistics takes the range to be narrow.
    if (portion.after_seq)
        condition += fmt::format(" AND {} BETWEEN {} AND {}", indexed_seq(dialect), *portion.after_seq + 1, INT64_MAX);
    return condition;
}

Census take_census(const Database& database, const Layout& layout, Part part, const Portion& portion) {
    const std::string first_id = fmt::format("t._gm_id - t._gm_id % {}", Slice::ids);
    std::string slice = "NULL AS dp, NULL AS dt, " + first_id;
    if (layout.is_history()) slice = "NULL AS dp, " + indexed_day("_gm_created", database.dialect) + " AS dt, 0";
    if (part == Part::Versions) slice = "t.dp, t.dt, CASE t.dp WHEN 'ACTIVE' THEN " + first_id + " ELSE 0 END";
    Census census;
    database.link.stream(
        fmt::format("SELECT dp, dt, first_id, COUNT(*) FROM (SELECT {} AS first_id FROM {} AS t WHERE {}) AS s "
                    "GROUP BY dp, dt, first_id",
                    slice, database.dialect.table(table_name(part, layout)),
                    in_portion(database.dialect, layout, part, portion)),
        [&](Record& row) {
            const Slice found{from_name<VersionState>(row.value(0, plain_text).value_or("")), read_boundary(row, 1),
                              row.integer(2)};
            if (part == Part::Versions && !(found.state && found.day))
                throw Error(Fault::Failed, "someone has changed dp or dt in {}; run `gmsync verify`",
                            layout.zip_name());
            census[found] = row.integer(3);
        });
    return census;
}

void scan_removed(Link& link, const std::string& table, std::int64_t after_seq,
                  const std::function<void(RowId)>& sink) {
    link.stream(
        fmt::format("SELECT row_id FROM _gm_removed WHERE table_name = {} AND seq > {}", quote_text(table), after_seq),
        [&](Record& row) { sink(row.integer(0)); });
}

std::set<WallTime> read_start_days(const Database& database, const Layout& layout,
                                   std::optional<std::int64_t> after_seq) {
    std::string condition = in_portion(database.dialect, layout, Part::Versions, {.after_seq = after_seq});
    if (after_seq) condition += fmt::format(" AND (t._gm_opened_seq > {} OR t.dp <> 'EXPIRED')", *after_seq);
    std::set<WallTime> days;
    database.link.stream(
        fmt::format("SELECT DISTINCT {} FROM {} AS t WHERE {}", indexed_day("start_time", database.dialect),
                    database.dialect.table(layout.zip_name()), condition),
        [&](Record& row) { days.insert(read_boundary(row, 0).value_or(WallTime())); });
    return days;
}

}  // namespace gmsync::sql
