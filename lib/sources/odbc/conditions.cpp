#include "sources/odbc/conditions.hpp"

#include "model/text.hpp"

namespace gmsync::odbc {
namespace {

std::string dated_bound(const Dialect& dialect, const SourceColumn& column, WallTime time, const Zone& zone) {
    const ValueKind kind = column.type.kind;
    return dialect.time_literal(kind, kind == ValueKind::Timestamp ? as_utc_wall(zone.instant(time)) : time);
}

std::int64_t epoch_bound(WallTime time, const Zone& zone) {
    return std::chrono::floor<std::chrono::seconds>(zone.instant(time)).time_since_epoch().count();
}

}  // namespace

std::string may_be_recent(const Dialect& dialect, const ReadRequest& request) {
    std::vector<std::string> ways;
    for (const auto& [column, time] : request.recent) {
        const std::string name = dialect.name(column->name);
        const bool is_cursor = ways.empty();
        if (column->type.is_dated()) {
            ways.push_back(name + " >= " + dated_bound(dialect, *column, time, request.zone));
            if (is_cursor) ways.push_back(dialect.is_no_date(name));
        } else if (column->type.is_exact_number()) {
            const std::int64_t bound = epoch_bound(time, request.zone);
            ways.push_back(fmt::format("{0} BETWEEN {1} AND {2} OR {0} >= {3}", name, bound, least_epoch_milliseconds,
                                       bound * 1000));
            if (is_cursor) ways.push_back(fmt::format("{0} IS NULL OR {0} < {1}", name, least_epoch_seconds));
        } else {
            return "";
        }
    }
    return join(ways, " OR ");
}

std::string has_stamp(const Dialect& dialect, const SourceColumn& column) {
    const std::string name = dialect.name(column.name);
    if (column.type.is_dated()) return dialect.is_real_date(name);
    return column.type.is_exact_number() ? fmt::format("{} >= {}", name, least_epoch_seconds) : "";
}

std::string has_stamp_up_to(const Dialect& dialect, const StampRequest& request) {
    const SourceColumn& column = *request.column;
    const std::string name = dialect.name(column.name);
    if (column.type.is_dated()) {
        return fmt::format("{} AND {} <= {}", has_stamp(dialect, column), name,
                           dated_bound(dialect, column, request.before, request.zone));
    }
    if (!column.type.is_exact_number()) return "";
    const std::int64_t bound = epoch_bound(request.before, request.zone);
    return fmt::format("{0} BETWEEN {1} AND {2} OR {0} BETWEEN {3} AND {4}", name, least_epoch_seconds, bound,
                       least_epoch_milliseconds, bound * 1000);
}

std::string range_check(const Dialect& dialect, std::span<const TableColumn> columns) {
    std::vector<std::string> dated;
    // A union of times with numbers or text is an error in most products.
    std::string others;
    for (const auto& [table, column] : columns) {
        const std::string condition = has_stamp(dialect, column);
        const std::string select = fmt::format(
            "SELECT {0} AS table_name, MIN({1}) AS min_time, MAX({1}) AS max_time, {2} AS incr_field\nFROM {3}{4}{5}",
            dialect.text_literal(table), dialect.name(column.name), dialect.text_literal(column.name),
            dialect.table_name(table), condition.empty() ? "" : " WHERE ", condition);
        if (column.type.is_dated()) {
            dated.push_back(select);
        } else {
            others += select + ";\n";
        }
    }
    return (dated.empty() ? "" : join(dated, "\nUNION ALL\n") + ";\n") + others;
}

}  // namespace gmsync::odbc
