#include "model/utf8.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace gmsync {
namespace {

/// Returns the length of the first character, or 0 if the text does not begin with one.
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
    while (max_bytes > 0 && !begins_character(text[max_bytes])) --max_bytes;
    return text.substr(0, max_bytes);
}

std::u32string code_points(std::string_view text) {
    std::u32string characters;
    utf8proc_int32_t code_point = 0;
    while (!text.empty()) {
        const std::size_t length = decode(text, code_point);
        if (length > 0) characters += static_cast<char32_t>(code_point);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return characters;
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

}  // namespace gmsync
