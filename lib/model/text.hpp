#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gmsync {

bool is_utf8(std::string_view bytes);
/// Each byte that is not part of a character becomes U+FFFD.
std::string repair_utf8(std::string_view bytes);
/// The longest prefix of at most `max_bytes` that ends between characters.
std::string_view utf8_prefix(std::string_view text, std::size_t max_bytes);

/// Lower case, by Unicode's rules and not the locale's.
std::string fold_case(std::string_view text);
/// Names are the same in any letter case.
bool same_name(std::string_view left, std::string_view right);
/// `*` stands for any run of characters; letter case is ignored.
bool matches_pattern(std::string_view pattern, std::string_view name);
/// The candidate that takes the fewest edits; none only if there are no candidates.
std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates);

std::string join(std::span<const std::string> parts, std::string_view separator = ", ");
std::vector<std::string> split(std::string_view text, char separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// `text` between two `mark`s, with those inside it doubled, as SQL and CSV quote.
std::string enclose(std::string_view text, char mark);
/// `1,234,567`
std::string with_commas(std::int64_t number);
/// `1 row`, `2,000 rows`
std::string count_of(std::int64_t number, std::string_view noun);

/// Eight hex digits that stand for a text.
std::string short_hash(std::string_view text);
/// For a system that allows only ASCII letters, digits and `marks` in a name: any other byte becomes `_`, and the name
/// then ends in a hash of the original.
std::string plain_name(std::string_view name, std::string_view marks);
std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view digits);

/// The number that the whole text spells, if it is in range.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value);
    if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
    return value;
}

}  // namespace gmsync
