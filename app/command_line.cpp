#include "app/command_line.hpp"

#include <CLI/CLI.hpp>

#include "app/help_text.hpp"
#include "app/version.hpp"
#include "messages/arguments.hpp"
#include "messages/common.hpp"
#include "messages/wording.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

using Words = std::vector<std::string>;

std::string spoken(std::string_view english) {
    return std::string(translated(english));
}

/// CLI11 writes an ASCII colon after each heading, which Chinese text does not use.
class HelpFormatter : public CLI::Formatter {
public:
    HelpFormatter() {
        column_width(32);
        label("Usage", tr("Usage"));
        label("OPTIONS", tr("OPTIONS"));
        label("SUBCOMMAND", tr("COMMAND"));
        label("Positionals", tr("Positionals"));
    }

    std::string make_help(const CLI::App* app, std::string name, CLI::AppFormatMode mode) const override {
        if (mode == CLI::AppFormatMode::Sub) return make_expanded(app);
        // The commands come first, where CLI11 would put them after the ten options of every command.
        std::string help = make_description(app) + make_usage(app, std::move(name)) + make_positionals(app) +
                           make_subcommands(app, mode) + make_groups(app, mode) + "\n" + make_footer(app);
        if (spoken_language() == Language::English) return help;
        return replace_all(replace_all(std::move(help), ":\n", "：\n"), tr("Usage") + ": ", tr("Usage") + "：");
    }
};

void add_option(CLI::App& app, const Option& option, const std::string& group) {
    const std::string help = spoken(option.help);
    CLI::Option* added = nullptr;
    if (auto* const* flag = std::get_if<bool*>(&option.target)) {
        added = app.add_flag_callback(
            option.flag, [target = *flag] { *target = true; }, help);
    } else if (auto* const* text = std::get_if<std::optional<std::string>*>(&option.target)) {
        added = app.add_option(
            option.flag,
            [target = *text](const Words& given) {
                *target = given.back();
                return true;
            },
            help);
    } else {
        added = app.add_option(
            option.flag,
            [target = std::get<Words*>(option.target)](const Words& given) {
                target->insert(target->end(), given.begin(), given.end());
                return true;
            },
            help);
        added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
        if (option.value_name.ends_with("...")) added->allow_extra_args();
    }
    added->group(group)->option_text(option.is_positional() ? " " : option.value_name);
}

void build(CLI::App& app, const Command& command, const Command& root) {
    app.footer(tr("Examples") + ":\n" + reword_examples(command.examples, spoken));
    app.get_help_ptr()->group(tr("Options"));
    app.allow_extras();
    app.require_subcommand(0, 1);
    if (&command != &root) {
        for (const Option& option : command.options) add_option(app, option, tr("Options"));
    }
    for (const Option& option : root.options) add_option(app, option, tr("Options of every command"));
    for (const Command& child : command.subcommands) {
        build(*app.add_subcommand(child.name, spoken(child.summary))->group(tr("Commands")), child, root);
    }
}

void collect_flags(const Command& command, std::vector<const Option*>& options) {
    for (const Option& option : command.options) options.push_back(&option);
    for (const Command& child : command.subcommands) collect_flags(child, options);
}

std::vector<Option> options_of(const Command& command, const Command& root) {
    std::vector<Option> options = root.options;
    if (&command != &root) options.insert(options.end(), command.options.begin(), command.options.end());
    return options;
}

/// Accepts the words for help and version that people know from other programs.
void accept_synonym(std::string& word) {
    if (word == "version" || word == "-V") word = "--version";
    if (word == "help") word = "--help";
}

/// Moves the names of the subcommands to the front, so that any option may stand before them. Returns the last.
const Command* hoist_commands(const Command& root, Words& words) {
    std::vector<const Option*> options;
    collect_flags(root, options);
    const Command* command = &root;
    auto front = words.begin();
    for (auto word = words.begin(); word < words.end(); ++word) {
        const auto takes_value = [&](const Option* option) {
            return option->flag == *word && option->takes_named_value();
        };
        if (command == &root) accept_synonym(*word);
        const auto child = std::ranges::find(command->subcommands, *word, &Command::name);
        if (child != command->subcommands.end()) {
            command = &*child;
            std::rotate(front++, word, word + 1);
        } else if (std::ranges::any_of(options, takes_value) && word + 1 < words.end()) {
            ++word;
        }
    }
    return command;
}

/// The parser would take the next flag for a value that was left out, and write a file called `--json`.
void require_values(const Words& words, const Command& command, const Command& root) {
    const auto is_flag = [](const std::string& word) {
        return word.starts_with("--") || word == "-q" || word == "-v" || word == "-h";
    };
    for (const Option& option : options_of(command, root)) {
        if (!option.takes_named_value()) continue;
        int times = 0;
        for (auto word = words.begin(); word < words.end(); ++word) {
            if (*word != option.flag && !word->starts_with(option.flag + "=")) continue;
            if (*word == option.flag && (word + 1 == words.end() || is_flag(word[1])))
                throw Error(Fault::Usage, msg::flag_needs_value(option.flag, option.value_name));
            if (++times > 1 && !std::holds_alternative<Words*>(option.target))
                throw Error(Fault::Usage, msg::flag_given_twice(option.flag));
        }
    }
}

/// The parser's errors exist only as English sentences, from which we take the flag to say it in our own words.
std::string flag_named_in(const CLI::ParseError& error) {
    const std::string sentence = error.what();
    const std::size_t start = std::min(sentence.find("--"), sentence.size());
    return sentence.substr(start, sentence.find_first_of(" :", start) - start);
}

Error unexpected(const std::string& word, const Command& command, const Command& root) {
    const bool is_flag = word.starts_with('-');
    // The word is not shown: it may be a password, or a value that is to be erased.
    if (!is_flag && command.subcommands.empty()) {
        const bool takes_word = std::ranges::any_of(command.options, &Option::is_positional);
        if (!takes_word && std::ranges::count(command.options, "--table", &Option::flag) == 0)
            return {Fault::Usage, msg::command_takes_no_word(command.name)};
        return {Fault::Usage,
                (takes_word ? msg::command_takes_one_value : msg::command_takes_only_options)(command.name)};
    }
    Words known;
    if (is_flag) {
        for (const Option& option : options_of(command, root)) {
            if (!option.is_positional()) known.push_back(option.flag.substr(option.flag.find("--")));
        }
    } else {
        for (const Command& child : command.subcommands) known.push_back(child.name);
    }
    // What follows `=` or `:` may be a password.
    const std::string shown = word.substr(0, word.find_first_of("=:"));
    const auto suggestion = likely_meant(shown, known);
    const Message cause = is_flag ? msg::option_unknown(shown) : msg::command_unknown(shown);
    return {Fault::Usage, cause.with_advice(suggestion ? msg::nearest_or_see_help(*suggestion) : msg::see_help())};
}

}  // namespace

std::optional<std::string> peek_option(std::string_view flag, int count, const char* const* arguments) {
    for (int i = 1; i < count && arguments[i] != std::string_view("--"); ++i) {
        const std::string_view word = arguments[i];
        if (word == flag && i + 1 < count && arguments[i + 1][0] != '-') return arguments[i + 1];
        if (word.starts_with(std::string(flag) + "=")) return std::string(word.substr(flag.size() + 1));
    }
    return std::nullopt;
}

const Command* parse_command_line(const Command& root, int count, const char* const* arguments) {
    CLI::App app(spoken(root.summary), root.name);
    app.formatter(std::make_shared<HelpFormatter>());
    app.set_help_flag("-h,--help", tr("show this help"));
    app.set_version_flag("--version", version_text, tr("show the version and the optional parts"))
        ->group(tr("Options"));
    build(app, root, root);

    Words words(arguments + 1, arguments + count);
    const Command* command = hoist_commands(root, words);
    if (std::ranges::count(words, "--help") == 0) require_values(words, *command, root);
    std::ranges::reverse(words);
    try {
        app.parse(words);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return nullptr;
    } catch (const CLI::ConversionError& error) {
        throw Error(Fault::Usage, msg::flag_takes_no_value(flag_named_in(error)));
    } catch (const CLI::ArgumentMismatch& error) {
        throw Error(Fault::Usage, msg::flag_empty(flag_named_in(error)));
    } catch (const CLI::ParseError& error) {
        throw Error(Fault::Usage, msg::verbatim(error.what()).with_advice(msg::see_help()));
    }
    if (const Words extra = app.remaining(true); !extra.empty()) throw unexpected(extra.front(), *command, root);
    if (command->run) return command;

    Words names;
    for (const Command& child : command->subcommands) names.push_back(child.name);
    throw Error(Fault::Usage, msg::command_missing(listed(names)));
}

}  // namespace gmsync
