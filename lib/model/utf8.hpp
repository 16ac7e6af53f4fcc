#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace gmsync {

bool is_utf8(std::string_view bytes);
/// Each byte that is not part of a character becomes U+FFFD.
std::string repair_utf8(std::string_view bytes);
/// Returns the longest prefix of at most `max_bytes` that ends between characters.
std::string_view utf8_prefix(std::string_view text, std::size_t max_bytes);

/// Bytes that are not part of a character are passed over.
std::u32string code_points(std::string_view text);

/// Gives lower case by Unicode's rules, so that the locale has no effect.
std::string fold_case(std::string_view text);
constexpr char lower_ascii(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
inline std::string in_lower_ascii(std::string text) {
    std::ranges::transform(text, text.begin(), lower_ascii);
    return text;
}

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
    return lower_ascii(c) >= 'a' && lower_ascii(c) <= 'z';
}
constexpr bool is_digits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_digit);
}
constexpr bool begins_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

}  // namespace gmsync
