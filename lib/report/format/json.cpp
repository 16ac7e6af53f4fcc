#include "report/format/json.hpp"

#include <nlohmann/json.hpp>

#include "model/text.hpp"

namespace gmsync {

Json::Json(double number) : text_(nlohmann::json(number).dump()) {}

Json::Json(std::string_view text) : text_(json_quote(text)) {}

Json Json::object(const Members& members) {
    Json object;
    object.text_ = "{";
    for (const auto& [name, value] : members) {
        object.text_.append(object.text_.size() > 1 ? "," : "")
            .append(Json(name).text_)
            .append(":")
            .append(value.text_);
    }
    object.text_ += '}';
    return object;
}

std::string json_document(Json::Members members) {
    members.insert(members.begin(), {"format", 1});
    return nlohmann::ordered_json::parse(Json::object(members).text()).dump(2) + '\n';
}

}  // namespace gmsync
