#include "model/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <vector>

namespace gmsync {
namespace {

/// The length of the first character, or 0 if the text does not begin with one.
std::size_t decode(std::string_view text, utf8proc_int32_t& code_point) {
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &code_point);
    return length > 0 ? static_cast<std::size_t>(length) : 0;
}

bool is_ascii(std::string_view text) {
    std::uint64_t bits = 0;
    const auto add_word = [&](std::size_t place) {
        std::uint64_t word = 0;
        std::memcpy(&word, text.data() + place, sizeof word);
        bits |= word;
    };
    if (text.size() < sizeof bits) {
        for (const char byte : text) bits |= static_cast<unsigned char>(byte);
    } else {
        for (std::size_t place = 0; place + sizeof bits < text.size(); place += sizeof bits) add_word(place);
        add_word(text.size() - sizeof bits);
    }
    return (bits & 0x8080808080808080U) == 0;
}

void skip_ascii(std::string_view& text) {
    while (text.size() >= 16 && is_ascii(text.substr(0, 16))) text.remove_prefix(16);
    while (!text.empty() && static_cast<unsigned char>(text.front()) < 0x80) text.remove_prefix(1);
}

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

int hex_value(char digit) {
    if (digit >= '0' && digit <= '9') return digit - '0';
    if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
    if (digit >= 'A' && digit <= 'F') return digit - 'A' + 10;
    return -1;
}

}  // namespace

bool is_utf8(std::string_view bytes) {
    if (is_ascii(bytes)) return true;
    utf8proc_int32_t code_point = 0;
    for (skip_ascii(bytes); !bytes.empty(); skip_ascii(bytes)) {
        const std::size_t length = decode(bytes, code_point);
        if (length == 0) return false;
        bytes.remove_prefix(length);
    }
    return true;
}

std::string repair_utf8(std::string_view bytes) {
    std::string out;
    utf8proc_int32_t code_point = 0;
    while (!bytes.empty()) {
        const std::size_t length = decode(bytes, code_point);
        out += length == 0 ? "\uFFFD" : bytes.substr(0, length);
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return out;
}

std::string_view utf8_prefix(std::string_view text, std::size_t max_bytes) {
    if (text.size() <= max_bytes) return text;
    while (max_bytes > 0 && (static_cast<unsigned char>(text[max_bytes]) & 0xC0U) == 0x80) --max_bytes;
    return text.substr(0, max_bytes);
}

std::string fold_case(std::string_view text) {
    std::string out;
    utf8proc_int32_t code_point = 0;
    std::array<utf8proc_uint8_t, 4> encoded{};
    while (!text.empty()) {
        const std::size_t length = decode(text, code_point);
        if (length == 0) {
            out += text.front();
        } else {
            const auto size = utf8proc_encode_char(utf8proc_tolower(code_point), encoded.data());
            out.append(encoded.begin(), encoded.begin() + size);
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return out;
}

bool same_name(std::string_view left, std::string_view right) {
    // Wide tables compare every name with every other, so ASCII is settled without allocating.
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; };
    for (std::size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
        if (static_cast<unsigned char>(left[i] | right[i]) >= 0x80) return fold_case(left) == fold_case(right);
        if (lower(left[i]) != lower(right[i])) return false;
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
    const std::string folded = fold_case(utf8_prefix(word, 256));
    std::optional<std::string> best;
    std::size_t fewest = 0;
    for (const std::string& candidate : candidates) {
        const std::string other = fold_case(candidate);
        // A name that was only cut short is nearer than its length suggests.
        const std::size_t edits = std::min(edit_distance(folded, other), other.starts_with(folded) ? 2 : SIZE_MAX);
        if (best && edits >= fewest) continue;
        best = candidate;
        fewest = edits;
    }
    return best;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    std::string out;
    for (const std::string& part : parts) {
        if (&part != parts.data()) out += separator;
        out += part;
    }
    return out;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
        parts.emplace_back(text.substr(start, text.find(separator, start) - start));
    }
    return parts;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    std::size_t found = text.find(from);
    if (found == std::string::npos) return text;
    std::string out;
    std::size_t done = 0;
    for (; found != std::string::npos; found = text.find(from, done)) {
        out.append(text, done, found - done).append(to);
        done = found + from.size();
    }
    return out.append(text, done);
}

std::string enclose(std::string_view text, char mark) {
    return mark + replace_all(std::string(text), std::string(1, mark), std::string(2, mark)) + mark;
}

std::string with_commas(std::int64_t number) {
    std::string text = std::to_string(number);
    const std::size_t first_digit = number < 0 ? 1 : 0;
    for (std::size_t end = text.size(); end > first_digit + 3; end -= 3) text.insert(end - 3, ",");
    return text;
}

std::string count_of(std::int64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string short_hash(std::string_view text) {
    return fmt::format("{:08x}", static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size())));
}

std::string plain_name(std::string_view name, std::string_view marks) {
    std::string plain;
    for (const char c : name) {
        const bool is_alphanumeric = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
        plain += is_alphanumeric || marks.find(c) != std::string_view::npos ? c : '_';
    }
    return plain == name ? plain : plain + "_" + short_hash(name);
}

std::string to_hex(std::string_view bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string out;
    out.reserve(bytes.size() * 2);
    for (const char byte : bytes) {
        out += digits[static_cast<unsigned char>(byte) >> 4U];
        out += digits[static_cast<unsigned char>(byte) & 15U];
    }
    return out;
}

std::optional<std::string> from_hex(std::string_view digits) {
    if (digits.size() % 2 != 0) return std::nullopt;
    std::string out;
    out.reserve(digits.size() / 2);
    for (std::size_t i = 0; i < digits.size(); i += 2) {
        const int high = hex_value(digits[i]);
        const int low = hex_value(digits[i + 1]);
        if (high < 0 || low < 0) return std::nullopt;
        out += static_cast<char>(high * 16 + low);
    }
    return out;
}

}  // namespace gmsync
