#include "config/json/json_object.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "config/input/typed_text.hpp"
#include "messages/json.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

using Json = nlohmann::json;

/// The library's messages quote the input, which may hold a password, so we only recognise them.
Message advice_for(std::string_view library_message) {
    const auto says = [&](std::string_view symptom) { return library_message.find(symptom) != std::string_view::npos; };
    if (says("after backslash") || says("'\\u' must be")) return msg::json_double_the_backslash();
    if (says("control character")) return msg::json_control_character();
    if (says("missing closing quote")) return msg::json_quote_not_closed();
    if (says("invalid literal")) return msg::json_bare_word();
    if (says("unexpected end of input")) return msg::json_ends_early();
    if (says("expected end of input")) return msg::json_goes_on();
    if (says("number")) return msg::json_bad_number();
    return msg::json_check_punctuation();
}

/// Collects the parser's events, since the library's own tree would hide a repeated key.
class MemberCollector final : public nlohmann::json_sax<Json> {
public:
    explicit MemberCollector(const JsonSource& source) : source_(source) {}

    JsonMembers take() { return std::move(members_); }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(std::int64_t value) override { return add(value); }
    bool number_unsigned(std::uint64_t value) override {
        return std::in_range<std::int64_t>(value) ? add(static_cast<std::int64_t>(value)) : add(UnusableJson{});
    }
    bool number_float(double value, const std::string& /*text*/) override {
        const bool whole = std::trunc(value) == value && std::abs(value) < 0x1p53;
        return whole ? add(static_cast<std::int64_t>(value)) : add(UnusableJson{});
    }
    bool string(std::string& value) override { return add(std::move(value)); }
    bool binary(Json::binary_t& /*value*/) override { return add(UnusableJson{}); }

    bool key(std::string& name) override {
        if (skipped_ == 0) std::get<JsonMembers>(open_.back()).push_back({std::move(name), nullptr});
        return true;
    }
    bool start_object(std::size_t /*size*/) override { return enter(JsonMembers()); }
    bool start_array(std::size_t /*size*/) override { return open_.empty() ? add(JsonList()) : enter(JsonList()); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool parse_error(std::size_t bytes_read, const std::string& token, const Json::exception& error) override {
        throw error_at(source_, std::max<std::size_t>(bytes_read, 1) - 1,
                       with_full_width_remark(msg::json_invalid(advice_for(error.what())), token));
    }

private:
    /// The deepest settings are a list in `only` in `defaults`, and `to` in an entry of `notify`.
    static constexpr std::size_t most_open = 4;

    bool add(JsonValue value) {
        if (open_.empty()) throw Error(Fault::Usage, msg::json_not_an_object(source_.file));
        if (skipped_ > 0) return true;
        auto* list = std::get_if<JsonList>(&open_.back());
        if (auto* members = std::get_if<JsonMembers>(&open_.back())) {
            members->back().value = std::move(value);
        } else if (auto* text = std::get_if<std::string>(&value); list != nullptr && text != nullptr) {
            list->items.push_back(std::move(*text));
        } else if (const auto* number = std::get_if<std::int64_t>(&value); list != nullptr && number != nullptr) {
            list->items.push_back(std::to_string(*number));
            list->has_numbers = true;
        } else if (auto* object = std::get_if<JsonMembers>(&value); list != nullptr && object != nullptr) {
            list->objects.push_back(std::move(*object));
        } else {
            open_.back() = UnusableJson{};
        }
        return true;
    }
    bool enter(JsonValue empty) {
        if (skipped_ > 0 || open_.size() == most_open) {
            ++skipped_;
        } else {
            open_.push_back(std::move(empty));
        }
        return true;
    }
    bool leave() {
        if (skipped_ > 0) return --skipped_ > 0 || add(UnusableJson{});
        JsonValue closed = std::move(open_.back());
        open_.pop_back();
        if (!open_.empty()) return add(std::move(closed));
        members_ = std::get<JsonMembers>(std::move(closed));
        return true;
    }

    JsonSource source_;
    JsonMembers members_;
    std::vector<JsonValue> open_;
    std::size_t skipped_ = 0;  ///< objects and lists that are open beyond `most_open`
};

}  // namespace

JsonMembers parse_json_object(const JsonSource& source) {
    const std::string strict = to_strict_json(source);
    if (trim(strict).empty()) throw Error(Fault::Usage, msg::json_file_empty(source.file));
    MemberCollector collector(source);
    Json::sax_parse(strict, &collector);
    return collector.take();
}

}  // namespace gmsync
