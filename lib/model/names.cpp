#include "model/names.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "model/utf8.hpp"

namespace gmsync {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

std::size_t slips_between(std::string_view word, std::string_view candidate) {
    const std::string typed = fold_case(utf8_prefix(word, 256));
    const std::string meant = fold_case(candidate);
    // A name that was only cut short is nearer than its length suggests.
    return std::min(edit_distance(typed, meant), meant.starts_with(typed) ? 2 : SIZE_MAX);
}

}  // namespace

bool same_name(std::string_view left, std::string_view right) {
    // Wide tables compare every name with every other, so ASCII is settled without allocating.
    for (std::size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
        if (static_cast<unsigned char>(left[i] | right[i]) >= 0x80) return fold_case(left) == fold_case(right);
        if (lower_ascii(left[i]) != lower_ascii(right[i])) return false;
    }
    return left.size() == right.size();
}

bool matches_pattern(std::string_view pattern, std::string_view name) {
    const std::string wanted = fold_case(pattern);
    const std::string text = fold_case(name);
    std::size_t star = wanted.find('*');
    if (star == std::string::npos) return wanted == text;
    if (!text.starts_with(wanted.substr(0, star))) return false;
    std::size_t position = star;
    for (std::size_t next = 0; (next = wanted.find('*', star + 1)) != std::string::npos; star = next) {
        position = text.find(wanted.substr(star + 1, next - star - 1), position);
        if (position == std::string::npos) return false;
        position += next - star - 1;
    }
    return text.substr(position).ends_with(wanted.substr(star + 1));
}

std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates) {
    if (candidates.empty()) return std::nullopt;
    return *std::ranges::min_element(candidates, {},
                                     [&](const std::string& name) { return slips_between(word, name); });
}

std::optional<std::string> likely_meant(std::string_view word, std::span<const std::string> candidates) {
    auto best = nearest(word, candidates);
    if (best && slips_between(word, *best) > std::max<std::size_t>(2, word.size() / 3)) best.reset();
    return best;
}

std::string short_hash(std::string_view text) {
    return fmt::format("{:08x}", static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size())));
}

std::string plain_name(std::string_view name, std::string_view marks) {
    std::string plain;
    for (const char c : name) {
        plain += is_digit(c) || is_letter(c) || marks.find(c) != std::string_view::npos ? c : '_';
    }
    return plain == name ? plain : plain + "_" + short_hash(name);
}

}  // namespace gmsync
