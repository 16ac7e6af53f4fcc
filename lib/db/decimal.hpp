#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "model/utf8.hpp"

namespace gmsync {

struct DecimalDigits {
    bool negative;
    std::string_view whole;  ///< empty for a zero
    std::string_view fraction;
};

/// Splits a canonical value, into which the result points. It gives none unless a DECIMAL(precision, scale) holds the
/// value exactly.
inline std::optional<DecimalDigits> decimal_digits(std::string_view value, int precision, int scale) {
    const bool negative = value.starts_with('-');
    value.remove_prefix(negative ? 1 : 0);
    std::string_view whole = value.substr(0, value.find('.'));
    const std::string_view fraction = value.substr(std::min(whole.size() + 1, value.size()));
    if (!is_digits(whole) || (whole.size() < value.size() && !is_digits(fraction))) return std::nullopt;
    if (whole == "0") whole = "";
    if (std::ssize(whole) > precision - scale || std::ssize(fraction) > scale) return std::nullopt;
    return DecimalDigits{negative, whole, fraction};
}

}  // namespace gmsync
