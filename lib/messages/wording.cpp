#include "messages/wording.hpp"

#include <fmt/args.h>

#include <atomic>
#include <cmath>

#include "messages/common.hpp"
#include "messages/translations.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

std::atomic<Language> language_of_process = Language::English;

struct ArgumentWording {
    Language language;

    std::string operator()(const std::string& text) const { return text; }
    std::string operator()(std::int64_t number) const { return std::to_string(number); }
    std::string operator()(Duration duration) const { return describe(duration, language); }

    std::string operator()(const std::vector<Message>& list) const {
        std::vector<std::string> parts;
        parts.reserve(list.size());
        for (const Message& message : list) parts.push_back(in_words(message, language));
        return listed(parts, language);
    }
};

}  // namespace

void speak(Language language) {
    language_of_process = language;
}

Language spoken_language() {
    return language_of_process;
}

std::string in_words(const Message& message, Language language) {
    const MessageText& text = message.text();
    std::vector<std::string> arguments;
    for (const MessageArgument& argument : message.arguments())
        arguments.push_back(std::visit(ArgumentWording{language}, argument.value));

    std::string_view pattern = text.english;
    if (!text.english_plural.empty()) {
        const auto count = std::get<std::int64_t>(message.arguments().at(0).value);
        arguments.front() = with_commas(count);
        if (count != 1) pattern = text.english_plural;
    }
    if (language == Language::Chinese) pattern = find_chinese(text.code, text.english).value_or(pattern);

    fmt::dynamic_format_arg_store<fmt::format_context> store;
    for (const std::string& argument : arguments) store.push_back(argument);
    std::string words = fmt::vformat(pattern, store);
    if (message.advice() == nullptr) return words;
    return in_statements(std::array{std::move(words), in_words(*message.advice(), language)}, language);
}

std::string_view translated(std::string_view english, std::string_view context) {
    return spoken_language() == Language::English ? english : find_chinese(context, english).value_or(english);
}

std::vector<std::string> all_translated(std::vector<std::string> texts) {
    for (std::string& text : texts) text = std::string(translated(text));
    return texts;
}

std::string count_of(std::int64_t number, std::string_view noun) {
    const bool is_plural = number != 1 && spoken_language() == Language::English;
    return fmt::format("{} {}{}", with_commas(number), translated(noun, "counted noun"), is_plural ? "s" : "");
}

std::string describe(Duration duration, Language language) {
    struct Unit {
        Duration length;
        const MessageCode<1>* one;
        const MessageCode<1>* several;
    };
    constexpr std::array units{Unit{one_day, &msg::span_of_one_day, &msg::span_of_days},
                               Unit{std::chrono::hours(1), &msg::span_of_one_hour, &msg::span_of_hours},
                               Unit{std::chrono::minutes(1), &msg::span_of_one_minute, &msg::span_of_minutes},
                               Unit{std::chrono::seconds(1), &msg::span_of_one_second, &msg::span_of_seconds}};
    const Unit& unit = *std::find_if(units.begin(), units.end() - 1,
                                     [&](const Unit& candidate) { return abs(duration) >= candidate.length; });
    const double exact = static_cast<double>(duration.count()) / static_cast<double>(unit.length.count());
    const double shown = std::abs(exact) < 10 ? std::round(exact * 10) / 10 : std::round(exact);
    return in_words((shown == 1 ? *unit.one : *unit.several)(fmt::format("{}", shown)), language);
}

std::string listed(std::span<const std::string> nouns, Language language) {
    return join(nouns, language == Language::Chinese ? "、" : ", ");
}

std::string in_clauses(std::span<const std::string> clauses) {
    return join(clauses, spoken_language() == Language::Chinese ? "，" : ", ");
}

std::string in_statements(std::span<const std::string> statements, Language language) {
    return join(statements, language == Language::Chinese ? "；" : "; ");
}

std::string in_paragraph(std::span<const std::string> sentences) {
    return join(sentences, spoken_language() == Language::Chinese ? "" : " ");
}

}  // namespace gmsync
