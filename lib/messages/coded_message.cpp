#include "messages/coded_message.hpp"

#include <nlohmann/json.hpp>

#include "messages/common.hpp"
#include "messages/translations.hpp"
#include "messages/wording.hpp"
#include "model/utf8.hpp"

namespace gmsync {
namespace {

using nlohmann::json;

/// No message nests nearly this deep, and an edited one must not overflow the stack.
constexpr int deepest_nesting = 32;

json message_to_json(const Message& message);
Message message_from_json(const json& coded, int depth);

struct ArgumentEncoding {
    json operator()(const std::string& text) const { return repair_utf8(text); }
    json operator()(std::int64_t number) const { return number; }
    json operator()(Duration duration) const { return {{"microseconds", duration.count()}}; }

    json operator()(const std::vector<Message>& list) const {
        json coded = json::array();
        for (const Message& message : list) coded.push_back(message_to_json(message));
        return coded;
    }
};

json message_to_json(const Message& message) {
    json coded{{"code", message.text().code}, {"arguments", json::array()}};
    for (const MessageArgument& argument : message.arguments())
        coded["arguments"].push_back(std::visit(ArgumentEncoding(), argument.value));
    if (message.advice() != nullptr) coded["advice"] = message_to_json(*message.advice());
    return coded;
}

MessageArgument argument_from_json(const json& coded, int depth) {
    if (coded.is_string()) return coded.get<std::string>();
    if (coded.is_object()) return Duration(coded.at("microseconds").get<std::int64_t>());
    if (!coded.is_array()) return coded.get<std::int64_t>();
    std::vector<Message> list;
    for (const json& message : coded) list.push_back(message_from_json(message, depth + 1));
    return list;
}

Message message_from_json(const json& coded, int depth) {
    const MessageText* text = find_message_text(coded.at("code").get<std::string>());
    if (text == nullptr || depth > deepest_nesting) throw std::invalid_argument("not a message of this release");
    std::vector<MessageArgument> arguments;
    for (const json& argument : coded.at("arguments")) arguments.push_back(argument_from_json(argument, depth));
    const Message message(*text, std::move(arguments));
    return coded.contains("advice") ? message.with_advice(message_from_json(coded["advice"], depth + 1)) : message;
}

}  // namespace

std::string encode_message(const Message& message) {
    return message_to_json(message).dump();
}

Message decode_message(std::string_view coded, const std::string& english) {
    try {
        const Message message = message_from_json(json::parse(coded), 0);
        return in_words(message, Language::English) == english ? message : msg::verbatim(english);
    } catch (const std::exception&) {
        return msg::verbatim(english);
    }
}

}  // namespace gmsync
