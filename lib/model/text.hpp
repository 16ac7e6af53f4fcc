#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/hex.hpp"
#include "model/names.hpp"
#include "model/utf8.hpp"

// These put text together and take it apart. Including this header brings the other helpers for text too.
namespace gmsync {

std::string join(std::span<const std::string> parts, std::string_view separator = ", ");
std::vector<std::string> split(std::string_view text, char separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// Puts `text` between two `mark`s and doubles those inside it, as SQL and CSV do.
std::string enclose(std::string_view text, char mark);
/// Spells `text` as a JSON string.
std::string json_quote(std::string_view text);
/// Gives `1,234,567`.
std::string with_commas(std::int64_t number);

/// Returns the number that the whole text spells, if it is in range.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value);
    if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
    return value;
}

}  // namespace gmsync
