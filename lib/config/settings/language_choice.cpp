#include "config/settings/language_choice.hpp"

#include "config/input/text_file.hpp"
#include "config/input/typed_text.hpp"
#include "config/json/json_object.hpp"
#include "config/settings/config_file.hpp"
#include "messages/arguments.hpp"
#include "model/enum_names.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

/// Ignores a region and an encoding, as in `zh-CN` and `zh_CN.UTF-8`.
Language language_named(const std::string& typed, const std::string& place) {
    const std::string name = fold_case(trim(typed));
    if (const auto language = from_name<Language>(name.substr(0, name.find_first_of("_-.")))) return *language;
    throw Error(Fault::Usage,
                msg::flag_not_a_choice(place, typed, name_of(Language::English), name_of(Language::Chinese)));
}

struct NamedLanguage {
    std::string name;
    std::string place;
};

/// Overlooks whatever else is wrong with the file, which loading the settings will report.
std::optional<NamedLanguage> language_in_file(const std::optional<std::string>& flag,
                                              const Surroundings& surroundings) try {
    std::optional<SettingValue> named;
    if (const auto text = flag ? flag : variable(surroundings, "GMSYNC_CONFIG"))
        named = SettingValue{*text, place_of_flag("--config", surroundings)};
    const auto path = locate_config_file(named, surroundings);
    // A pipe can be read only once, and the other settings need it more.
    if (std::error_code error; !path || !std::filesystem::is_regular_file(*path, error)) return std::nullopt;
    for (const JsonMember& member : parse_json_object({read_text_file(*path), path->native()})) {
        const auto* name = std::get_if<std::string>(&member.value);
        if (same_name(trim(member.key), "lang") && name != nullptr)
            return NamedLanguage{*name, path->string() + ": \"lang\""};
    }
    return std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

}  // namespace

Language choose_language(const LanguageFlags& flags, const Surroundings& surroundings) {
    if (flags.lang) return language_named(*flags.lang, "--lang");
    if (const auto name = variable(surroundings, "GMSYNC_LANG")) return language_named(*name, "GMSYNC_LANG");
    const auto named = language_in_file(flags.config, surroundings);
    return named ? language_named(named->name, named->place) : Language::English;
}

}  // namespace gmsync
