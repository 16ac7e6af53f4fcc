#include "config/json/json_source.hpp"

#include <algorithm>

#include "config/input/typed_text.hpp"
#include "messages/json.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr int refused_depth = 100;

/// Measures the string that the text begins with. One left open ends with its line, for the parser to report.
std::size_t string_length(std::string_view text) {
    for (std::size_t i = 1; i < text.size(); ++i) {
        if (text[i] == '"' || text[i] == '\n' || text[i] == '\r') return i + 1;
        if (text[i] == '\\') ++i;
    }
    return text.size();
}

/// Measures the comment or blank at `offset`, and returns 0 if there is neither.
std::size_t filler_length(const JsonSource& source, std::size_t offset) {
    const std::string_view rest = source.text.substr(offset);
    if (rest.starts_with("//") || rest.starts_with('#')) return std::min(rest.find_first_of("\r\n"), rest.size());
    if (!rest.starts_with("/*")) return leading_blank(rest);
    const std::size_t end = rest.find("*/", 2);
    if (end == nowhere) throw error_at(source, offset, msg::json_comment_not_closed());
    return end + 2;
}

Error not_utf8(const JsonSource& source, std::size_t offset) {
    return error_at(source, offset, msg::json_not_utf8());
}

/// Measures the string or other token at `offset`.
std::size_t token_length(const JsonSource& source, std::size_t offset) {
    const std::string_view rest = source.text.substr(offset);
    if (rest.front() == '"') {
        const std::size_t length = string_length(rest);
        if (!is_utf8(rest.substr(0, length))) throw not_utf8(source, offset);
        return length;
    }
    if (static_cast<unsigned char>(rest.front()) < 0x80) return 1;
    if (const char meant = ascii_twin(rest)) {
        throw error_at(source, offset, msg::json_full_width(std::string(1, meant)));
    }
    if (!is_utf8(rest)) throw not_utf8(source, offset);
    throw error_at(source, offset, msg::json_unquoted_text());
}

}  // namespace

std::string to_strict_json(const JsonSource& source) {
    if (const std::size_t nul = source.text.find('\0'); nul != nowhere) {
        throw error_at(source, nul, msg::json_nul_byte());
    }
    std::string strict(source.text);
    int depth = 0;
    char previous = '{';
    std::size_t comma_after_value = nowhere;
    for (std::size_t offset = 0; offset < strict.size();) {
        if (const std::size_t length = filler_length(source, offset)) {
            strict.replace(offset, length, length, ' ');
            offset += length;
            continue;
        }
        const char first = strict[offset];
        if ((first == '{' || first == '[') && ++depth >= refused_depth) {
            throw error_at(source, offset, msg::json_too_deep(refused_depth));
        }
        if (first == '}' || first == ']') {
            --depth;
            if (comma_after_value != nowhere) strict[comma_after_value] = ' ';
        }
        comma_after_value = first == ',' && previous != '{' && previous != '[' ? offset : nowhere;
        previous = first;
        offset += token_length(source, offset);
    }
    return strict;
}

Error error_at(const JsonSource& source, std::size_t offset, const Message& cause) {
    const std::string before =
        replace_all(replace_all(std::string(source.text.substr(0, offset)), "\r\n", "\n"), "\r", "\n");
    const std::string_view line = std::string_view(before).substr(before.rfind('\n') + 1);
    return {Fault::Usage, msg::json_error_at(source.file, std::count(before.begin(), before.end(), '\n') + 1,
                                             std::count_if(line.begin(), line.end(), begins_character) + 1, cause)};
}

}  // namespace gmsync
