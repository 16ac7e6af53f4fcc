#include "model/text.hpp"

#include <nlohmann/json.hpp>

namespace gmsync {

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

std::string json_quote(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string with_commas(std::int64_t number) {
    std::string text = std::to_string(number);
    const std::size_t first_digit = number < 0 ? 1 : 0;
    for (std::size_t end = text.size(); end > first_digit + 3; end -= 3) text.insert(end - 3, ",");
    return text;
}

}  // namespace gmsync
