#include "config/json/field.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "config/input/duration.hpp"
#include "config/input/typed_text.hpp"
#include "messages/alerts.hpp"
#include "messages/json.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

/// Edit distance alone takes `password` for `source`; a key that contains the word is a better guess.
Message suggest_key(std::string_view typed, std::span<const std::string> valid_keys) {
    const std::string folded = fold_case(typed);
    std::vector<std::string> containing;
    for (const std::string& key : valid_keys) {
        if (folded.size() > 3 && key.find(folded) != std::string::npos) containing.push_back(key);
    }
    return suggest(typed, containing.empty() ? valid_keys : containing);
}

std::vector<Field> fields_of(const MessageArgument& file, const JsonMembers& members,
                             std::span<const std::string> valid_keys) {
    std::vector<Field> fields;
    for (const JsonMember& member : members) {
        const std::string key = fold_case(trim(member.key));
        if (std::find(valid_keys.begin(), valid_keys.end(), key) == valid_keys.end()) {
            throw Error(Fault::Usage, msg::key_unknown(file, quote_safely(member.key), suggest_key(key, valid_keys)));
        }
        if (std::any_of(fields.begin(), fields.end(), [&](const Field& field) { return field.key() == key; })) {
            throw Error(Fault::Usage, msg::key_set_twice(file, key));
        }
        fields.emplace_back(file, key, member.value);
    }
    return fields;
}

}  // namespace

Field::Field(const MessageArgument& file, std::string key, JsonValue value)
    : key_(std::move(key)), where_(msg::key_in_file(file, key_)), value_(std::move(value)) {}

template <typename Value>
const Value& Field::as(const Message& refusal) const {
    if (const auto* value = std::get_if<Value>(&value_)) return *value;
    throw Error(Fault::Usage, refusal);
}

std::string Field::tidy(const std::string& text) const {
    if (text.find('\0') != std::string::npos) throw Error(Fault::Usage, msg::key_holds_nul(where_));
    return std::string(trim(text));
}

bool Field::boolean() const {
    return as<bool>(msg::key_takes_boolean(where_));
}

std::int64_t Field::count() const {
    const std::int64_t number = as<std::int64_t>(msg::key_takes_number(where_));
    if (number < 0) throw Error(Fault::Usage, msg::key_negative(where_));
    return number;
}

Duration Field::duration() const {
    if (const auto* number = std::get_if<std::int64_t>(&value_); number != nullptr && *number == 0) return Duration(0);
    return parse_duration(as<std::string>(msg::key_takes_duration(where_)), where_);
}

std::string Field::text() const {
    return tidy(as<std::string>(msg::key_takes_text(where_)));
}

std::optional<std::string> Field::name() const {
    if (is_null()) return std::nullopt;
    std::string value = tidy(as<std::string>(msg::key_takes_text_or_null(where_)));
    if (value.empty()) throw Error(Fault::Usage, msg::key_empty(where_));
    return value;
}

std::vector<std::string> Field::name_list() const {
    const auto& given = as<JsonList>(msg::key_takes_names(where_));
    if (given.has_numbers || !given.objects.empty()) throw Error(Fault::Usage, msg::key_takes_names(where_));
    std::vector<std::string> list;
    for (const std::string& item : given.items) {
        list.push_back(tidy(item));
        if (list.back().empty()) throw Error(Fault::Usage, msg::key_holds_empty_name(where_));
    }
    return list;
}

std::vector<std::string> Field::value_list() const {
    if (const auto* number = std::get_if<std::int64_t>(&value_)) return {std::to_string(*number)};
    if (const auto* text = std::get_if<std::string>(&value_)) return {tidy(*text)};
    std::vector<std::string> values;
    const auto& given = as<JsonList>(msg::key_takes_values(where_));
    for (const std::string& item : given.items) values.push_back(tidy(item));
    if (values.empty() || !given.objects.empty()) throw Error(Fault::Usage, msg::key_takes_values(where_));
    return values;
}

std::vector<Field> Field::entries(const char* example) const {
    std::vector<Field> all;
    std::set<std::string> seen;
    for (const JsonMember& member : as<JsonMembers>(msg::key_takes_object(where_, example))) {
        const std::string name = tidy(member.key);
        if (name.empty()) throw Error(Fault::Usage, msg::key_holds_empty_name(where_));
        if (!seen.insert(fold_case(name)).second) throw Error(Fault::Usage, msg::key_set_twice(where_, name));
        all.emplace_back(where_, name, member.value);
    }
    return all;
}

std::vector<Field> Field::fields(std::span<const std::string> valid_keys, const char* example) const {
    return fields_of(where_, as<JsonMembers>(msg::key_takes_object(where_, example)), valid_keys);
}

std::vector<Field> Field::object_list(const char* example) const {
    const auto& given = as<JsonList>(msg::key_takes_objects(where_, example));
    if (!given.items.empty()) throw Error(Fault::Usage, msg::key_takes_objects(where_, example));
    std::vector<Field> all;
    for (const JsonMembers& object : given.objects) {
        all.emplace_back("", key_, object);
        all.back().where_ = msg::entry_of_list(where_, all.size());
    }
    return all;
}

std::size_t Field::index_among(std::span<const std::string> words) const {
    const std::string typed = tidy(as<std::string>(msg::key_takes_choice(where_, join(words))));
    const auto found = std::find(words.begin(), words.end(), fold_case(typed));
    if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
    throw Error(Fault::Usage, msg::key_not_a_choice(where_, quote_safely(typed), join(words), suggest(typed, words)));
}

std::vector<Field> parse_fields(const JsonSource& source, std::span<const std::string> valid_keys) {
    return fields_of(source.file, parse_json_object(source), valid_keys);
}

}  // namespace gmsync
