#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gmsync {

/// Names are the same in any letter case.
bool same_name(std::string_view left, std::string_view right);
/// `*` stands for any run of characters; letter case is ignored.
bool matches_pattern(std::string_view pattern, std::string_view name);
/// The candidate that takes the fewest edits; none only if there are no candidates.
std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates);
/// The nearest candidate, if a slip of the fingers would explain the word.
std::optional<std::string> likely_meant(std::string_view word, std::span<const std::string> candidates);

/// Eight hex digits that stand for a text.
std::string short_hash(std::string_view text);
/// For a system that allows only ASCII letters, digits and `marks` in a name: any other byte becomes `_`, and the name
/// then ends in a hash of the original.
std::string plain_name(std::string_view name, std::string_view marks);

}  // namespace gmsync
