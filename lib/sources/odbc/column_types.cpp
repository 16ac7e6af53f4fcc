#include "sources/odbc/column_types.hpp"

#include <fmt/core.h>
#include <sqlext.h>

#include <algorithm>

#include "model/text.hpp"

namespace gmsync::odbc {
namespace {

constexpr int sql_server_time = -154;
constexpr int most_decimal_digits = 1000;

/// A text has no precision here: drivers report 255 for one without a limit.
std::optional<ColumnType> type_of(int code, std::string_view name, int size, std::optional<int> scale) {
    const bool is_unsigned = is_like(name, {"*unsigned*"});
    const int fraction = std::clamp(scale.value_or(0), 0, 6);
    // As a timestamp, it would come without its zone.
    if (is_like(name, {"*with time zone*", "*with local time zone*", "timestamptz"}))
        return ColumnType{ValueKind::Text};
    switch (code) {
    case SQL_BIT:
    case SQL_TINYINT: return ColumnType{ValueKind::Int16};
    case SQL_SMALLINT: return ColumnType{is_unsigned ? ValueKind::Int32 : ValueKind::Int16};
    case SQL_INTEGER: return ColumnType{is_unsigned ? ValueKind::Int64 : ValueKind::Int32};
    case SQL_BIGINT: return ColumnType{is_unsigned ? ValueKind::WideInt : ValueKind::Int64};
    case SQL_DECIMAL:
    case SQL_NUMERIC:
        if (!scale || *scale < 0 || size < std::max(*scale, 1) || size > most_decimal_digits)
            return ColumnType{ValueKind::Text};
        return ColumnType{ValueKind::Decimal, size, *scale};
    case SQL_REAL: return ColumnType{ValueKind::Float};
    case SQL_FLOAT:
    case SQL_DOUBLE: return ColumnType{ValueKind::Double};
    case SQL_TYPE_DATE: return ColumnType{ValueKind::Date};
    case SQL_TYPE_TIMESTAMP: return ColumnType{ValueKind::DateTime, 0, fraction};
    case SQL_TYPE_TIME:
    case sql_server_time: return ColumnType{ValueKind::Time, 0, fraction};
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY: return ColumnType{ValueKind::Binary};
    case SQL_CHAR:
    case SQL_VARCHAR:
    case SQL_LONGVARCHAR:
    case SQL_WCHAR:
    case SQL_WVARCHAR:
    case SQL_WLONGVARCHAR:
    case SQL_GUID: return ColumnType{ValueKind::Text};
    default: return std::nullopt;
    }
}

}  // namespace

SourceColumn listed_column(std::span<const std::string> row) {
    enum Field { Name = 3, Code, TypeName, Size, Scale = 8, Nullable = 10, Remarks };
    const int code = parse_number<int>(row[Code]).value_or(SQL_UNKNOWN_TYPE);
    const auto type =
        type_of(code, row[TypeName], parse_number<int>(row[Size]).value_or(0), parse_number<int>(row[Scale]));
    SourceColumn column{.name = row[Name],
                        .type = type.value_or(ColumnType()),
                        .declared = fold_case(row[TypeName]),
                        .comment = row[Remarks],
                        .nullable = row[Nullable] != "0"};
    if (!type) copy_as_text(column);
    if (column.declared.find('(') != std::string::npos) return column;
    if (column.type.kind == ValueKind::Decimal) {
        column.declared += fmt::format("({},{})", column.type.precision, column.type.scale);
    } else if (column.type.scale > 0) {
        column.declared += fmt::format("({})", row[Scale]);
    }
    return column;
}

void copy_as_text(SourceColumn& column) {
    column.type = {ValueKind::Text};
    column.type_is_known = false;
}

bool is_like(std::string_view name, std::initializer_list<std::string_view> patterns) {
    return std::ranges::any_of(patterns, [&](std::string_view pattern) { return matches_pattern(pattern, name); });
}

}  // namespace gmsync::odbc
