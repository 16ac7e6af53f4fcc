#include "db/postgres/binary_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cmath>
#include <cstring>
#include <limits>

#include "db/decimal.hpp"
#include "model/text.hpp"
#include "model/usual_time.hpp"
#include "model/value.hpp"

namespace gmsync::postgres {
namespace {

using namespace std::chrono;

constexpr WallTime epoch = local_days(year(2000) / January / 1);
constexpr int wide_int_digits = 20;
constexpr std::size_t digits_per_group = 4;
/// NaN is sent as no digits, no weight, a sign of its own, and no scale.
constexpr std::uint64_t numeric_nan = 0x0000'0000'C000'0000;

/// Parses a time before year 1, spelled just as PostgreSQL prints it, into the time since `epoch`.
std::optional<Duration> before_christ(ValueKind kind, std::string_view text) {
    const std::string_view era = kind == ValueKind::Timestamp ? "+00 BC" : " BC";
    const int number = parse_number<int>(text.substr(0, 4)).value_or(0);
    if (!text.ends_with(era) || number < 1 || number > 4713) return std::nullopt;
    // The calendar repeats every 400 years, and 1 BC is year 0.
    constexpr int cycles = 15;
    const std::string later =
        fmt::format("{}{}", 1 - number + 400 * cycles, text.substr(4, text.size() - era.size() - 4));
    const auto time = parse_iso(later);
    if (!time || later != (kind == ValueKind::Date ? format_date(time->wall) : format_time(time->wall)))
        return std::nullopt;
    return time->wall - days(146'097 * cycles) - epoch;
}

}  // namespace

std::string type_name(ColumnType type) {
    switch (type.kind) {
    case ValueKind::Int16: return "smallint";
    case ValueKind::Int32: return "integer";
    case ValueKind::Int64: return "bigint";
    case ValueKind::WideInt: return fmt::format("numeric({})", wide_int_digits);
    case ValueKind::Decimal: return fmt::format("numeric({},{})", type.precision, type.scale);
    case ValueKind::Float: return "real";
    case ValueKind::Double: return "double precision";
    case ValueKind::Date: return "date";
    case ValueKind::DateTime: return "timestamp";
    case ValueKind::Timestamp: return "timestamptz";
    case ValueKind::Time: return "interval";
    case ValueKind::Text: return "text";
    case ValueKind::Binary: break;
    }
    return "bytea";
}

void CopyBuffer::grow(std::size_t size) {
    storage_.resize(size_ + size + (std::size_t{64} << 10U));
}

template <typename Integer>
void CopyBuffer::put(Integer number) {
    boost::endian::native_to_big_inplace(number);
    std::memcpy(extend(sizeof number), &number, sizeof number);
}

template <typename Integer>
bool CopyBuffer::fixed_cell(Integer number) {
    put<std::int32_t>(sizeof number);
    put(number);
    return true;
}

template <typename Integer>
bool CopyBuffer::integer_cell(std::string_view text) {
    const auto number = parse_number<Integer>(text);
    return number && fixed_cell(*number);
}

bool CopyBuffer::bytes_cell(std::string_view prefix, std::string_view text) {
    put(static_cast<std::int32_t>(prefix.size() + text.size()));
    std::ranges::copy(text, std::ranges::copy(prefix, extend(prefix.size() + text.size())).out);
    return true;
}

void CopyBuffer::begin_row(std::size_t cells) {
    put(static_cast<std::int16_t>(cells));
}

void CopyBuffer::null() {
    put<std::int32_t>(-1);
}

void CopyBuffer::bigint(std::int64_t number) {
    fixed_cell(number);
}

void CopyBuffer::timestamp(WallTime time) {
    fixed_cell<std::int64_t>((time - epoch).count());
}

void CopyBuffer::jsonb(std::string_view text) {
    bytes_cell("\1", text);
}

bool CopyBuffer::numeric_cell(std::string_view text, int precision, int scale) {
    const auto parts = decimal_digits(text, precision, scale);
    if (!parts) return false;
    const auto [negative, whole, fraction] = *parts;

    // The digits are sent in groups of four, counted outwards from the point.
    std::string digits((digits_per_group - whole.size() % digits_per_group) % digits_per_group, '0');
    const auto weight = static_cast<int>((digits.size() + whole.size()) / digits_per_group) - 1;
    digits.append(whole).append(fraction);
    const std::size_t groups = (digits.size() + digits_per_group - 1) / digits_per_group;
    digits.resize(groups * digits_per_group, '0');

    put(static_cast<std::int32_t>(2 * (4 + groups)));
    put(static_cast<std::int16_t>(groups));
    put(static_cast<std::int16_t>(weight));
    put<std::uint16_t>(negative ? 0x4000 : 0);
    put(static_cast<std::int16_t>(scale));
    for (std::size_t i = 0; i < digits.size(); i += digits_per_group) {
        put(parse_number<std::int16_t>(std::string_view(digits).substr(i, digits_per_group)).value());
    }
    return true;
}

bool CopyBuffer::floating_cell(ValueKind kind, std::string_view text) {
    const auto number = parse_number<double>(text);
    if (!number || format_double(*number) != text) return false;
    if (kind == ValueKind::Double) return fixed_cell(std::bit_cast<std::uint64_t>(*number));
    if (!std::isfinite(*number)) return fixed_cell(std::bit_cast<std::uint32_t>(static_cast<float>(*number)));
    if (std::abs(*number) > std::numeric_limits<float>::max()) return false;
    const auto narrow = static_cast<float>(*number);
    return narrow == *number && fixed_cell(std::bit_cast<std::uint32_t>(narrow));
}

bool CopyBuffer::distant_cell(ValueKind kind, std::string_view text) {
    if (text == "infinity") return kind == ValueKind::Date ? fixed_cell(INT32_MAX) : fixed_cell(INT64_MAX);
    if (text == "-infinity") return kind == ValueKind::Date ? fixed_cell(INT32_MIN) : fixed_cell(INT64_MIN);
    const auto since = before_christ(kind, text);
    if (!since) return false;
    return kind == ValueKind::Date ? fixed_cell(static_cast<std::int32_t>(floor<days>(*since).count()))
                                   : fixed_cell<std::int64_t>(since->count());
}

bool CopyBuffer::dated_cell(ValueKind kind, std::string_view text) {
    if (const auto usual = kind == ValueKind::DateTime ? parse_whole_seconds(text) : std::nullopt)
        return fixed_cell<std::int64_t>((*usual - epoch).count());
    const auto time = parse_iso(text);
    if (!time) return distant_cell(kind, text);
    if (time->has_time != (kind != ValueKind::Date)) return false;
    if (kind == ValueKind::Date) return fixed_cell(static_cast<std::int32_t>(floor<days>(time->wall - epoch).count()));

    constexpr std::size_t to_the_microsecond = 26;
    const bool exact =
        kind == ValueKind::Timestamp ? time->offset == seconds(0) : !time->offset && text.size() <= to_the_microsecond;
    return exact && fixed_cell<std::int64_t>((time->wall - epoch).count());
}

bool CopyBuffer::interval_cell(std::string_view text) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative ? 1 : 0);
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) return false;
    const auto whole_hours = parse_number<std::uint16_t>(text.substr(0, colon));
    const auto rest = parse_iso("2000-01-01 00" + std::string(text.substr(colon)));
    if (!whole_hours || !rest || rest->offset) return false;

    const Duration length = hours(*whole_hours) + (rest->wall - epoch);
    const std::string as_printed =
        fmt::format("{:02}", *whole_hours) + format_time(rest->wall).substr(sizeof "2000-01-01 00" - 1);
    if (as_printed != text || (negative && length == Duration(0))) return false;
    put<std::int32_t>(16);
    put<std::int64_t>(negative ? -length.count() : length.count());
    put<std::int64_t>(0);  // days and months
    return true;
}

bool CopyBuffer::value(ColumnType type, std::string_view text) {
    switch (type.kind) {
    case ValueKind::Int16: return integer_cell<std::int16_t>(text);
    case ValueKind::Int32: return integer_cell<std::int32_t>(text);
    case ValueKind::Int64: return integer_cell<std::int64_t>(text);
    case ValueKind::WideInt: return numeric_cell(text, wide_int_digits, 0);
    case ValueKind::Decimal:
        return text == "NaN" ? fixed_cell(numeric_nan) : numeric_cell(text, type.precision, type.scale);
    case ValueKind::Float:
    case ValueKind::Double: return floating_cell(type.kind, text);
    case ValueKind::Date:
    case ValueKind::DateTime:
    case ValueKind::Timestamp: return dated_cell(type.kind, text);
    case ValueKind::Time: return interval_cell(text);
    case ValueKind::Text: return text.find('\0') == std::string_view::npos && is_utf8(text) && bytes_cell("", text);
    case ValueKind::Binary: break;
    }
    return bytes_cell("", text);
}

}  // namespace gmsync::postgres
