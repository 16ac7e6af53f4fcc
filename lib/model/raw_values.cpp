#include "model/raw_values.hpp"

#include <nlohmann/json.hpp>

#include "model/text.hpp"

namespace gmsync {

using nlohmann::json;

std::string format_raw(const RawValues& values) {
    json object = json::object();
    for (const auto& [name, value] : values) {
        const bool is_plain = is_utf8(value) && value.find('\0') == std::string::npos;
        object[name] = is_plain ? json(value) : json{{"hex", to_hex(value)}};
    }
    return object.dump();
}

RawValues parse_raw(std::string_view text) {
    RawValues values;
    const json object = json::parse(text, nullptr, false);
    if (!object.is_object()) return values;
    for (const auto& [name, value] : object.items()) {
        if (value.is_string()) values[name] = value;
        if (!value.contains("hex") || !value["hex"].is_string()) continue;
        if (auto bytes = from_hex(value["hex"].get_ref<const std::string&>())) values[name] = std::move(*bytes);
    }
    return values;
}

}  // namespace gmsync
