#include "warehouses/sql/versions.hpp"

#include <fmt/core.h>

#include "db/errors.hpp"
#include "db/quoting.hpp"
#include "messages/warehouses.hpp"
#include "warehouses/sql/export_ranges.hpp"
#include "warehouses/sql/indexes.hpp"
#include "warehouses/sql/reading.hpp"
#include "warehouses/sql/row_codec.hpp"
#include "warehouses/sql/views.hpp"

namespace gmsync::sql {
namespace {

std::string condition_of(const Database& database, const Layout& layout, const VersionFilter& filter) {
    std::vector<std::string> in_force;
    for (const WallTime time : filter.times) {
        in_force.push_back(fmt::format("(start_time <= {0} AND end_time > {0})", database.dialect.boundary(time)));
    }
    std::string condition = in_export_range(database.dialect, layout, Part::Versions, filter.range);
    if (!in_force.empty()) condition += " AND " + join(in_force, " <> ");
    if (filter.daily) condition += " AND " + is_among(*filter.daily, layout, database.dialect);
    if (filter.start_day)
        condition +=
            fmt::format(" AND {} = '{}'", indexed_day("start_time", database.dialect), format_date(*filter.start_day));
    if (filter.closed_in_seq)
        condition += fmt::format(" AND t.dp = 'EXPIRED' AND t._gm_seq = {}", *filter.closed_in_seq);
    if (const auto& span = filter.starts_or_ends) {
        condition += fmt::format(" AND (t.start_time BETWEEN {0} AND {1} OR t.end_time BETWEEN {0} AND {1})",
                                 database.dialect.boundary(span->from), database.dialect.boundary(span->to));
    }
    return condition + may_have_values(database, layout, Part::Versions, filter.equal, filter.any_equal);
}

/// A condition that ended the statement, or closed our bracket, could reach versions that are closed.
void require_one_expression(const std::string& text) {
    char quote = 0;
    int depth = 0;
    for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
        const char c = rest.front();
        if (c == '\'' || c == '"' || c == '`') quote = quote == 0 ? c : quote == c ? '\0' : quote;
        if (quote != 0) continue;
        // A quote in a comment would hide what follows from this check.
        if (rest.starts_with("--") || rest.starts_with("/*") || (c == '#' && !rest.starts_with("#>")))
            throw Error(Fault::Usage, msg::where_has_comment());
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        if (c == ';' || depth < 0) throw Error(Fault::Usage, msg::where_has_stray_character(std::string(1, c)));
    }
}

}  // namespace

void scan_versions(const Database& database, const Layout& layout, const VersionFilter& filter,
                   const VersionSink& sink) {
    std::vector<Field> key = data_fields(Part::Versions, layout, layout.identifying_columns());
    key.resize(std::min(key.size(), most_index_columns));
    std::string from = fmt::format("{} WHERE {}", rows_of(database.dialect, layout.zip_name(), filter.keys),
                                   condition_of(database, layout, filter));
    if (filter.order == VersionOrder::ByKey) {
        from += " ORDER BY ";
        for (const Field& field : key)
            from += database.dialect.sort_key("t." + quote_name(field.name), field.type) + ", ";
        from += "t._gm_key, t._gm_key2, t.start_time, t._gm_id";
    }
    scan_versions(database, layout, from, filter.columns.empty() ? layout.all_columns() : filter.columns, sink);
}

void scan_versions(const Database& database, const Layout& layout, const std::string& from_sql,
                   std::span<const ColumnId> columns, const VersionSink& sink) {
    const std::vector<Field> own = version_fields();
    const std::string select = fmt::format(
        "SELECT {} FROM {}", name_list(own + data_fields(Part::Versions, layout, columns) + raw_field, "t."), from_sql);
    database.session.stream(select, [&](Record& row) {
        Version version{.id = row.integer(4),
                        .row = row.integer(5),
                        .key = {row.integer(8), row.integer(9)},
                        .start = read_boundary(row, 0).value_or(WallTime()),
                        .end = read_boundary(row, 1).value_or(WallTime()),
                        .state = from_name<VersionState>(row.value(2, plain_text).value_or("")),
                        .day = read_boundary(row, 3).value_or(WallTime()),
                        .opened_seq = row.integer(7),
                        .seq = row.integer(6)};
        version.values = read_row(row, own.size(), layout, columns, database.zone);
        sink(std::move(version));
    });
}

std::map<Hash, LastVersion> read_last_versions(const Database& database, const Layout& layout,
                                               std::span<const Hash> keys, std::int64_t seq) {
    std::map<Hash, LastVersion> found;
    if (keys.empty()) return found;
    const std::string is_earlier = fmt::format("_gm_opened_seq < {}", seq);
    // The versions of a key follow one another, so the newest speaks for all. Those of equal keyless rows overlap.
    const std::string from = layout.key.empty()
                                 ? rows_of(database.dialect, layout.zip_name(), keys) + " WHERE t." + is_earlier
                                 : database.dialect.newest_by_key(layout.zip_name(), keys, is_earlier);
    // A version that someone has marked as expired has no end, and its successor must not start at the end of time.
    const std::string select = fmt::format(
        "SELECT t._gm_key, t._gm_key2, CASE WHEN t.dp = 'EXPIRED' AND t._gm_seq < {} AND t.end_time < '{}' THEN "
        "t.end_time ELSE t.start_time END, CASE WHEN t.dp <> 'EXPIRED' THEN t._gm_row ELSE 0 END FROM {}",
        seq, format_date(end_of_time), from);
    database.session.stream(select, [&](Record& row) {
        const std::optional<WallTime> time = read_boundary(row, 2);
        if (!time) return;
        LastVersion& last = found.try_emplace({row.integer(0), row.integer(1)}, LastVersion{*time}).first->second;
        last.boundary = std::max(last.boundary, *time);
        if (const RowId open_row = row.integer(3); open_row != 0) last = {last.boundary, open_row, *time};
    });
    return found;
}

std::int64_t retire_versions(const Database& database, const Layout& layout, const Retirement& which,
                             CommitStamp stamp) {
    const auto retire_where = [&](const std::string& condition) {
        return database.session.execute(
            fmt::format("UPDATE {} SET dp = 'HISTORY', dt = '{}', _gm_seq = {} WHERE dp = 'ACTIVE' AND ({})",
                        database.dialect.table(layout.zip_name()), format_date(database.zone.wall(stamp.time)),
                        stamp.seq, condition));
    };
    if (const auto* started = std::get_if<StartedBy>(&which)) {
        return retire_where("start_time <= " + database.dialect.boundary(started->time));
    }
    const std::string& condition = std::get<SqlCondition>(which).text;
    require_one_expression(condition);
    try {
        return retire_where(condition);
    } catch (const Error& error) {
        if (error.fault() != Fault::Failed && error.fault() != Fault::Blocked) throw;
        throw Error(Fault::Usage, msg::where_failed(cause_of(error), layout.zip_name()));
    }
}

}  // namespace gmsync::sql
