#include "warehouses/sqlite/values.hpp"

#include <cmath>

#include "model/text.hpp"

namespace gmsync::sqlite {
namespace {

constexpr int digits_of_a_double = 15;

Stored encode_real(std::string_view value) {
    const auto number = parse_number<double>(value);
    // SQLite keeps neither NaN nor the sign of a zero.
    if (!number || std::isnan(*number) || (*number == 0 && std::signbit(*number))) return {};
    return format_double(*number) == value ? Stored(*number) : Stored();
}

}  // namespace

bool is_stored_as_number(ColumnType type) {
    return type.is_integer() || type.is_floating() ||
           (type.kind == ValueKind::Decimal && type.precision <= digits_of_a_double);
}

Stored encode(ColumnType type, std::string_view value, const Zone& zone, std::string& scratch) {
    if (type.kind == ValueKind::Binary) return Blob{value};
    if (type.is_floating()) return encode_real(value);
    if (is_stored_as_number(type)) {
        const auto number = parse_number<std::int64_t>(value);
        // A decimal column may one day be widened to a double, which then has to hold all that it has.
        if (type.kind == ValueKind::Decimal && !std::holds_alternative<double>(encode_real(value))) return {};
        if (number) return *number;
        if (type.kind == ValueKind::Decimal) return encode_real(value);
        if (type.kind != ValueKind::WideInt) return {};
    }
    if (!is_utf8(value)) return {};
    return Text{type.kind == ValueKind::Text ? value : displayed(type, value, zone, scratch)};
}

}  // namespace gmsync::sqlite
