#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/column_type.hpp"
#include "model/zone.hpp"

// What read_stamp() takes for a time, said in SQL that every source reads. Parameters called `sql` are SQL.
namespace gmsync {

/// Regular expressions: the start of ISO text, and the rest of one that has seconds and no offset.
inline constexpr std::string_view iso_date_pattern = "^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])";
inline constexpr std::string_view plain_time_pattern = "[ T][0-2][0-9]:[0-5][0-9]:[0-5][0-9]([.][0-9]+)?$";

/// A time of `zone` as a dated column has it in a session that is in UTC.
WallTime column_time(ValueKind kind, WallTime time, const Zone& zone);
/// Without the time of day for a date.
std::string dated_text(ValueKind kind, WallTime time);

// Conditions on a count of epoch seconds or milliseconds. Each may be joined to others by OR, and the last two by AND.

/// Those that are too late to be stamps are recent anyway.
std::string epoch_is_empty(std::string_view sql);
std::string epoch_is_since(std::string_view sql, WallTime time, const Zone& zone);
std::string epoch_is_stamp(std::string_view sql);
std::string epoch_is_no_later(std::string_view sql, WallTime time, const Zone& zone);

/// One table's share of Source::range_check(). All of it is SQL.
struct RangeSelect {
    std::string table_literal;
    std::string column_literal;
    std::string time;
    std::string from;
    std::string condition;  ///< may be empty
};

/// One statement, or nothing for no selects.
std::string range_statement(std::span<const RangeSelect> selects);

}  // namespace gmsync
