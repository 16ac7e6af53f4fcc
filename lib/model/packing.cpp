#include "model/packing.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "model/text.hpp"

namespace gmsync {
namespace {

static_assert(std::endian::native == std::endian::little);
__extension__ using Int128 = __int128;

template <typename Number>
std::optional<std::string_view> bytes_in(std::string& scratch, const std::optional<Number>& number) {
    if (!number) return std::nullopt;
    return scratch.assign(reinterpret_cast<const char*>(&*number), sizeof(Number));
}

std::optional<Int128> scaled_decimal(ColumnType type, std::string_view value) {
    const bool negative = value.starts_with('-');
    value.remove_prefix(negative ? 1 : 0);
    std::string_view whole = value.substr(0, value.find('.'));
    const std::string_view fraction = value.substr(std::min(whole.size() + 1, value.size()));
    if (whole.empty()) return std::nullopt;
    if (whole == "0") whole = "";
    if (std::ssize(whole) > type.precision - type.scale || std::ssize(fraction) > type.scale) return std::nullopt;
    Int128 number = 0;
    for (const std::string_view digits : {whole, fraction}) {
        for (const char c : digits) {
            if (c < '0' || c > '9') return std::nullopt;
            number = number * 10 + (c - '0');
        }
    }
    for (auto missing = type.scale - std::ssize(fraction); missing > 0; --missing) number *= 10;
    return negative ? -number : number;
}

std::optional<double> exact_double(std::string_view value) {
    constexpr std::size_t always_exact_digits = 15;
    const auto number = parse_number<double>(value);
    return number && (value.size() <= always_exact_digits || format_double(*number) == value) ? number : std::nullopt;
}

std::optional<float> exact_float(std::string_view value) {
    const auto number = exact_double(value);
    if (!number || (std::isfinite(*number) && std::abs(*number) > std::numeric_limits<float>::max()))
        return std::nullopt;
    const auto narrow = static_cast<float>(*number);
    return narrow == *number || std::isnan(narrow) ? std::optional(narrow) : std::nullopt;
}

std::optional<std::int64_t> microseconds(ValueKind kind, std::string_view value, const SinkLimits& limits) {
    constexpr std::size_t longest_time = sizeof "2026-03-01 08:00:00.000001" - 1;
    constexpr std::size_t offset_length = sizeof "+00:00" - 1;
    const bool is_instant = kind == ValueKind::Timestamp;
    const auto time = parse_iso(value);
    if (!time || !limits.times || time->has_time == (kind == ValueKind::Date) ||
        time->offset.has_value() != is_instant || value.size() > longest_time + (is_instant ? offset_length : 0))
        return std::nullopt;
    const WallTime wall = Zone().wall(*time);
    if (wall < limits.times->earliest || wall > limits.times->latest) return std::nullopt;
    return wall.time_since_epoch().count();
}

}  // namespace

std::optional<std::string_view> pack(ColumnType type, std::string_view value, const SinkLimits& limits,
                                     std::string& scratch) {
    switch (type.kind) {
    case ValueKind::Int16: return bytes_in(scratch, parse_number<std::int16_t>(value));
    case ValueKind::Int32: return bytes_in(scratch, parse_number<std::int32_t>(value));
    case ValueKind::Int64: return bytes_in(scratch, parse_number<std::int64_t>(value));
    case ValueKind::Decimal: return bytes_in(scratch, scaled_decimal(type, value));
    case ValueKind::Float: return bytes_in(scratch, exact_float(value));
    case ValueKind::Double: return bytes_in(scratch, exact_double(value));
    case ValueKind::Date:
        if (const auto time = microseconds(type.kind, value, limits))
            return bytes_in(scratch, std::optional(static_cast<std::int32_t>(*time / one_day.count())));
        return std::nullopt;
    case ValueKind::DateTime:
    case ValueKind::Timestamp: return bytes_in(scratch, microseconds(type.kind, value, limits));
    case ValueKind::Binary: return value;
    default: return is_utf8(value) ? std::optional(value) : std::nullopt;
    }
}

std::int64_t unpack_int64(std::string_view packed) {
    std::int64_t number = 0;
    std::memcpy(&number, packed.data(), sizeof number);
    return number;
}

}  // namespace gmsync
