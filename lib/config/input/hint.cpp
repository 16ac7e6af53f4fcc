#include "config/input/hint.hpp"

#include <nlohmann/json.hpp>

namespace gmsync {

std::optional<PostedHint> parse_hint(std::string_view body) {
    constexpr std::size_t longest_name = 1000;
    const auto is_shallow = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) { return depth <= 1; };
    const nlohmann::json hint = nlohmann::json::parse(body, is_shallow, false);
    bool is_valid = hint.is_object();
    const auto name = [&](const char* member) -> std::optional<std::string> {
        if (!is_valid || !hint.contains(member) || hint[member].is_null()) return std::nullopt;
        const auto* text = hint[member].get_ptr<const std::string*>();
        is_valid =
            text != nullptr && !text->empty() && text->size() <= longest_name && text->find('\0') == std::string::npos;
        return is_valid ? std::optional(*text) : std::nullopt;
    };
    const std::optional<std::string> system = name("system");
    const ChangeHint place{name("database"), name("table")};
    is_valid = is_valid && hint.size() == hint.count("system") + hint.count("database") + hint.count("table");
    return is_valid && system ? std::optional(PostedHint{*system, place}) : std::nullopt;
}

}  // namespace gmsync
