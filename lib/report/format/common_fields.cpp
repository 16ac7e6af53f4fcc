#include "report/format/common_fields.hpp"

#include <algorithm>
#include <cmath>

#include "messages/wording.hpp"

namespace gmsync {

std::string size_words(std::int64_t bytes) {
    if (bytes < 1000) return fmt::format("{} B", bytes);
    auto size = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; size >= 1000; ++unit) size /= 1024;
    return fmt::format("{:.{}f} {}iB", size, size < 10 ? 1 : 0, "KMGTPE"[unit]);
}

std::optional<std::string> time_text(const std::optional<WallTime>& time) {
    return time ? std::optional(to_the_second(*time)) : std::nullopt;
}

std::int64_t in_seconds(Duration duration) {
    return std::chrono::floor<std::chrono::seconds>(duration).count();
}

std::string spoken_description(const std::string& description) {
    const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
    const std::size_t open = description.find(" (");
    if (spoken_language() != Language::Chinese || open == std::string::npos || !description.ends_with(')'))
        return description;
    const std::string inside = description.substr(open + 2, description.size() - open - 3);
    const bool is_bilingual =
        std::ranges::all_of(description.substr(0, open), is_ascii) && !std::ranges::all_of(inside, is_ascii);
    return is_bilingual ? inside : description;
}

Json seconds_json(double seconds) {
    return std::round(seconds * 1000) / 1000;
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json error_json(const std::optional<Error>& error) {
    return error ? Json(in_words(*error)) : Json();
}

Json warnings_json(const std::vector<Warning>& warnings) {
    return Json::array(warnings, [](const Warning& warning) {
        return Json::object({{"code", warning.code}, {"message", in_words(warning.message)}});
    });
}

Json gaps_json(const std::vector<Gap>& gaps, const Zone& zone) {
    return Json::array(gaps, [&](const Gap& gap) {
        return Json::object({{"start", to_the_second(gap.start, zone)},
                             {"end", to_the_second(gap.end, zone)},
                             {"found_at", to_the_second(gap.found_at, zone)}});
    });
}

}  // namespace gmsync
