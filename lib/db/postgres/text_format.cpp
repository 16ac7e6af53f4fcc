#include "db/postgres/text_format.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace gmsync::postgres {
namespace {

char unescaped(char letter) {
    constexpr std::string_view letters = "bfnrtv";
    constexpr std::string_view meanings = "\b\f\n\r\t\v";
    const std::size_t found = letters.find(letter);
    return found == std::string_view::npos ? letter : meanings[found];
}

std::string_view unescape(std::span<char> cell) {
    std::size_t size = 0;
    for (std::size_t i = 0; i < cell.size(); ++i) {
        cell[size++] = cell[i] == '\\' && i + 1 < cell.size() ? unescaped(cell[++i]) : cell[i];
    }
    return {cell.data(), size};
}

}  // namespace

void split_copy_line(std::span<char> line, std::vector<Cell>& cells) {
    cells.clear();
    const std::string_view text(line.data(), line.size() - 1);
    const bool has_escapes = text.find('\\') != std::string_view::npos;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find('\t', start), text.size());
        const std::string_view cell = text.substr(start, end - start);
        if (!has_escapes || cell.find('\\') == std::string_view::npos) {
            cells.emplace_back(cell);
        } else {
            cells.push_back(cell == "\\N" ? Cell() : unescape(line.subspan(start, cell.size())));
        }
        start = end + 1;
    }
}

std::string_view decode(ColumnType type, std::string_view text, std::string& scratch) {
    if (type.kind == ValueKind::Binary && text.starts_with("\\x")) {
        if (auto bytes = from_hex(text.substr(2))) return scratch = std::move(*bytes);
    }
    if (type.kind == ValueKind::Float) {
        // The server prints just enough digits to tell one `real` from the next.
        if (const auto number = parse_number<float>(text)) return scratch = format_double(*number);
    }
    return canonical(type, text, scratch);
}

}  // namespace gmsync::postgres
