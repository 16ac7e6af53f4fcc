#include "db/odbc/wide_text.hpp"

#include <utf8proc.h>

namespace gmsync::odbc {
namespace {

constexpr int high_surrogates = 0xD800;
constexpr int low_surrogates = 0xDC00;
constexpr int surrogates = 0x400;
constexpr int first_paired = 0x10000;

bool is_among(int first_surrogate, int unit) {
    return unit >= first_surrogate && unit < first_surrogate + surrogates;
}

}  // namespace

std::u16string to_utf16(std::string_view utf8) {
    std::u16string wide;
    while (!utf8.empty()) {
        utf8proc_int32_t code = 0;
        const auto length =
            utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(utf8.data()), std::ssize(utf8), &code);
        utf8.remove_prefix(length < 0 ? 1 : length);
        if (code >= first_paired) {
            wide += static_cast<char16_t>(high_surrogates + (code - first_paired) / surrogates);
            code = low_surrogates + code % surrogates;
        }
        wide += length < 0 ? u'\uFFFD' : static_cast<char16_t>(code);
    }
    return wide;
}

void append_utf8(std::u16string_view wide, std::string& out) {
    constexpr std::size_t most_bytes_per_unit = 3;
    const std::size_t start = out.size();
    out.resize(start + wide.size() * most_bytes_per_unit);
    char* end = out.data() + start;
    for (std::size_t i = 0; i < wide.size(); ++i) {
        utf8proc_int32_t code = wide[i];
        if (code < 0x80) {
            *end++ = static_cast<char>(code);
            continue;
        }
        if (is_among(high_surrogates, code) && i + 1 < wide.size() && is_among(low_surrogates, wide[i + 1]))
            code = first_paired + (code - high_surrogates) * surrogates + (wide[++i] - low_surrogates);
        end += utf8proc_encode_char(code, reinterpret_cast<utf8proc_uint8_t*>(end));
    }
    out.resize(end - out.data());
}

}  // namespace gmsync::odbc
