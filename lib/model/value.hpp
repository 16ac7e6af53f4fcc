#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/column_type.hpp"
#include "model/zone.hpp"

// Between a source and a warehouse every value is canonical text: one spelling for one value, whatever the driver,
// the column's width or the host. Fingerprints are made of it, so it is part of the stored format:
//
//   numbers     -12.5                              no leading or trailing zeros; floats by their shortest exact form
//   dates       2026-03-01   2026-03-01 08:00:00.5 no trailing zeros in the fraction, of a time too
//   instants    2026-03-01 00:00:00.5+00:00        always UTC
//   the rest    their bytes
//
// A text that is no value of its type, such as a zero date, stays as it is.
namespace gmsync {

/// A value, or NULL.
using Cell = std::optional<std::string_view>;

/// Returns the canonical spelling of `text`. The result points into `text` or `scratch`.
std::string_view canonical(ColumnType type, std::string_view text, std::string& scratch);
std::string format_double(double value);
std::string format_instant(Instant time);
/// Parses ISO 8601 text, which is in UTC if it has no offset.
std::optional<Instant> parse_instant(std::string_view text);

/// Spells a value as a database would print it, with all the digits of the column's scale.
std::string_view padded(ColumnType type, std::string_view value, std::string& scratch);
/// Spells a value for people: padded, and an instant on the zone's clock, followed by its offset.
std::string_view displayed(ColumnType type, std::string_view value, const Zone& zone, std::string& scratch);
/// Does as displayed(), and shows binary as `0x…`.
std::string shown_value(ColumnType type, std::string_view value, const Zone& zone);

/// Tells whether canonical values of type `from` are spelled otherwise in a column that was widened to `to`.
bool needs_conforming(ColumnType from, ColumnType to);
std::string conform(ColumnType from, ColumnType to, std::string_view value, const Zone& zone);

/// Reads a date, ISO text, or a count of epoch seconds or milliseconds. It returns nothing for an empty or unreadable
/// cell.
std::optional<WallTime> read_stamp(Cell cell, const Zone& zone);

/// Works as read_stamp(), but returns nothing for a number before `earliest_epoch_stamp`.
std::optional<WallTime> read_believable_stamp(Cell cell, const Zone& zone);

/// A stamp that is NULL, empty or zero has not been filled in yet.
bool is_blank_stamp(Cell cell);

/// Epoch stamps are seconds from the first of these numbers (1973), and milliseconds from the second (1973 again).
inline constexpr std::int64_t least_epoch_seconds = 100'000'000;
inline constexpr std::int64_t least_epoch_milliseconds = 100'000'000'000;
/// No application has stamped a row by epoch time before this day of 2001. Such a number is packed digits or an id.
inline constexpr WallTime earliest_epoch_stamp{std::chrono::seconds(1'000'000'000)};
/// A number from here on is no time stamp.
inline constexpr std::int64_t year_9999_in_milliseconds = 253'370'764'800'000;

}  // namespace gmsync
