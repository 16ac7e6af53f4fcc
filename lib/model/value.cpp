#include "model/value.hpp"

#include <algorithm>
#include <cmath>

#include "model/text.hpp"
#include "model/usual_time.hpp"

namespace gmsync {
namespace {

constexpr std::size_t date_length = 10;
constexpr std::size_t seconds_length = 19;
constexpr std::size_t microseconds_length = 26;
constexpr std::string_view midnight = " 00:00:00";
constexpr std::string_view utc = "+00:00";

std::string_view without_trailing_zeros(std::string_view text) {
    const std::size_t point = text.rfind('.');
    if (point == std::string_view::npos || !is_digits(text.substr(point + 1))) return text;
    const std::string_view whole = text.substr(0, point);
    const bool is_time =
        whole.size() > 5 && whole[whole.size() - 3] == ':' && whole.find('.') == std::string_view::npos;
    if (!is_time && !is_digits(whole)) return text;
    const std::size_t last = text.find_last_not_of('0');
    return text.substr(0, last == point ? point : last + 1);
}

std::string_view canonical_number(std::string_view text, std::string& scratch) {
    const bool negative = text.starts_with('-');
    std::string_view digits = text.substr(negative ? 1 : 0);
    const std::size_t point = digits.find('.');
    if (!is_digits(digits.substr(0, point))) return text;
    if (point != std::string_view::npos) {
        if (!is_digits(digits.substr(point + 1))) return text;
        digits = without_trailing_zeros(digits);
    }
    while (digits.size() > 1 && digits[0] == '0' && digits[1] != '.') digits.remove_prefix(1);
    if (!negative || digits == "0") return digits;
    return scratch.assign("-").append(digits);
}

std::string_view canonical_datetime(std::string_view text, std::string& scratch) {
    const bool usual = text.size() >= seconds_length && text[date_length] == ' ' && text[seconds_length - 3] == ':';
    if (usual) return text.size() == seconds_length ? text : without_trailing_zeros(text);
    const auto time = parse_iso(text);
    if (!time || time->offset || text.size() > microseconds_length) return text;
    return scratch = format_time(time->wall);
}

std::string with_scale(std::string_view value, int scale) {
    std::string out(value);
    if (scale == 0) return out;
    std::size_t point = out.rfind('.');
    if (point == std::string::npos) {
        point = out.size();
        out += '.';
    }
    out.resize(std::max(out.size(), point + 1 + scale), '0');
    return out;
}

/// Tells whether zeros may be appended after a point. A loosely typed source may hold text that is no number.
bool is_paddable(ColumnType type, std::string_view value) {
    const std::string_view allowed = type.kind == ValueKind::Decimal ? "0123456789-." : "0123456789-.: ";
    if (value.empty() || value.find_first_not_of(allowed) != std::string_view::npos) return false;
    if (type.is_dated() && value.find(' ') != date_length) return false;
    return type.kind == ValueKind::Decimal || std::count(value.begin(), value.end(), ':') == 2;
}

/// A zone's offset can carry an instant of the first or last day out of the years that can be read back.
bool has_four_digit_year(WallTime time) {
    using namespace std::chrono;
    return time >= local_days(year(1) / January / 1) && time < local_days(year(10000) / January / 1);
}

}  // namespace

std::string format_double(double value) {
    // A number in this range gets plain digits, so that it is spelled alike as an integer, a decimal and a double.
    const bool plain = value == 0 || (std::abs(value) >= 1e-15 && std::abs(value) < 1e15);
    std::array<char, 48> buffer{};
    const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format).ptr};
}

std::string format_instant(Instant time) {
    return format_time(as_utc_wall(time)).append(utc);
}

std::optional<Instant> parse_instant(std::string_view text) {
    const auto time = parse_iso(text);
    return time ? std::optional(Zone().instant(Zone().wall(*time))) : std::nullopt;
}

std::string_view canonical(ColumnType type, std::string_view text, std::string& scratch) {
    if (type.is_string()) return text;
    if (type.is_exact_number()) return canonical_number(text, scratch);
    if (type.is_floating()) {
        const auto number = parse_number<double>(text);
        return number ? scratch = format_double(*number) : text;
    }
    switch (type.kind) {
    case ValueKind::Date:
        return text.size() == seconds_length && text.ends_with(midnight) ? text.substr(0, date_length) : text;
    case ValueKind::DateTime: return canonical_datetime(text, scratch);
    case ValueKind::Timestamp:
        if (const auto time = parse_instant(text)) return scratch = format_instant(*time);
        return without_trailing_zeros(text);
    default: return without_trailing_zeros(text);
    }
}

std::string_view padded(ColumnType type, std::string_view value, std::string& scratch) {
    if (type.scale == 0 || type.is_string()) return value;
    if (type.kind == ValueKind::Timestamp && value.ends_with(utc)) {
        return scratch = with_scale(value.substr(0, value.size() - utc.size()), type.scale).append(utc);
    }
    return is_paddable(type, value) ? scratch = with_scale(value, type.scale) : value;
}

std::string_view displayed(ColumnType type, std::string_view value, const Zone& zone, std::string& scratch) {
    const auto time = type.kind == ValueKind::Timestamp ? parse_iso(value) : std::nullopt;
    if (!time) return padded(type, value, scratch);
    const Instant instant = Zone().instant(time->wall);
    if (!has_four_digit_year(zone.wall(instant))) return padded(type, value, scratch);
    return scratch = with_scale(format_time(zone.wall(instant)), type.scale) + format_offset(zone.offset_at(instant));
}

std::string shown_value(ColumnType type, std::string_view value, const Zone& zone) {
    std::string scratch;
    return type.kind == ValueKind::Binary ? "0x" + to_hex(value) : std::string(displayed(type, value, zone, scratch));
}

bool needs_conforming(ColumnType from, ColumnType to) {
    if (from.kind == to.kind) return false;
    // No column widens to an instant, but one in an old backup may have become one since.
    if (to.kind == ValueKind::Timestamp) return true;
    if (from.is_string()) return false;
    if (to.is_string()) return from.scale > 0;
    return to.kind == ValueKind::DateTime;
}

std::string conform(ColumnType from, ColumnType to, std::string_view value, const Zone& zone) {
    std::string scratch;
    if (!needs_conforming(from, to)) return std::string(value);
    if (to.is_string()) return std::string(padded(from, value, scratch));
    const auto time = parse_iso(value);
    if (time && to.kind == ValueKind::Timestamp) return format_instant(zone.instant(zone.wall(*time)));
    if (from.kind == ValueKind::Date && value.size() == date_length) return std::string(value).append(midnight);
    return time ? format_time(zone.wall(*time)) : std::string(value);
}

bool is_blank_stamp(Cell cell) {
    return !cell || cell->find_first_not_of("0-:./ T") == std::string_view::npos;
}

std::optional<WallTime> read_stamp(Cell cell, const Zone& zone) {
    if (!cell) return std::nullopt;
    if (const auto usual = parse_whole_seconds(*cell)) return usual;
    if (const auto time = parse_iso(*cell)) {
        const WallTime wall = zone.wall(*time);
        return has_four_digit_year(wall) ? std::optional(wall) : std::nullopt;
    }

    const auto epoch = parse_number<std::int64_t>(cell->substr(0, cell->find('.')));
    if (!epoch || *epoch < least_epoch_seconds || *epoch >= year_9999_in_milliseconds) return std::nullopt;
    const std::int64_t milliseconds = *epoch < least_epoch_milliseconds ? *epoch * 1000 : *epoch;
    return zone.wall(Instant(std::chrono::milliseconds(milliseconds)));
}

std::optional<WallTime> read_believable_stamp(Cell cell, const Zone& zone) {
    const std::optional<WallTime> stamp = read_stamp(cell, zone);
    return stamp && *stamp < earliest_epoch_stamp && !parse_iso(*cell) ? std::nullopt : stamp;
}

}  // namespace gmsync
