#include "app/arguments.hpp"

#include <algorithm>

#include "config/input/typed_text.hpp"
#include "messages/arguments.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync {

std::vector<std::string> split_lists(const std::vector<std::string>& lists, std::string_view flag) {
    std::vector<std::string> items;
    for (const std::string& typed : lists) {
        const std::size_t before = items.size();
        for (const std::string& item : split(replace_all(typed, "，", ","), ',')) {
            if (!trim(item).empty()) items.emplace_back(trim(item));
        }
        // An unset shell variable must not come to mean every table.
        if (items.size() == before) throw Error(Fault::Usage, msg::flag_empty(flag));
    }
    return items;
}

std::vector<Option> SelectionFlags::options() {
    return archived_table_options() + std::vector<Option>{{"--all", "", "the source's undescribed tables too", &all}};
}

std::vector<Option> SelectionFlags::archived_table_options() {
    return {
        {"--table", "NAME", "only this table; repeat it, or give a comma list", &tables},
        {"--kind", "KIND", "only master, relation or history tables", &kinds},
    };
}

Selection SelectionFlags::selection() const {
    Selection chosen{.tables = split_lists(tables, "--table"), .all = all};
    for (const std::string& name : split_lists(kinds, "--kind"))
        chosen.kinds.push_back(one_of<TableKind>(name, "--kind"));
    return chosen;
}

Option rows_per_second_option(std::optional<std::string>& target) {
    return {"--max-rows-per-second", "N", "read the source no faster than this", &target};
}

std::int64_t rows_per_second(const std::optional<std::string>& text) {
    return text ? whole_number(*text, "--max-rows-per-second", 1, 1'000'000'000) : 0;
}

Option table_option(std::optional<std::string>& target) {
    return {"--table", "NAME", "the table (required)", &target};
}

const std::string& required_table(const std::optional<std::string>& value) {
    return required(value, "--table", msg::give_table());
}

Option match_option(std::vector<std::string>& target) {
    return {"--match", "COLUMN=VALUE", "only rows with this value; may be repeated", &target};
}

std::vector<Match> parse_matches(std::span<const std::string> typed) {
    std::vector<Match> matches;
    for (const std::string& match : typed) {
        const std::size_t sign = match.find('=');
        if (sign == std::string::npos) throw Error(Fault::Usage, msg::match_invalid(match));
        matches.push_back({match.substr(0, sign), match.substr(sign + 1)});
    }
    return matches;
}

const std::string& required(const std::optional<std::string>& value, std::string_view flag, const Message& advice) {
    if (!value) throw Error(Fault::Usage, msg::flag_missing(flag).with_advice(advice));
    return *value;
}

std::int64_t whole_number(const std::string& text, const MessageArgument& flag, std::int64_t least,
                          std::optional<std::int64_t> most) {
    const auto number = parse_number<std::int64_t>(text);
    if (number && *number >= least && *number <= most.value_or(*number)) return *number;
    throw Error(Fault::Usage, most ? msg::flag_number_outside_range(flag, text, least, *most)
                                   : msg::flag_number_too_small(flag, text, least));
}

std::size_t word_index(const std::string& typed, std::string_view flag, std::span<const char* const> words) {
    const auto found = std::ranges::find_if(words, [&](const char* word) { return same_name(word, typed); });
    if (found != words.end()) return found - words.begin();
    throw Error(Fault::Usage,
                msg::flag_not_a_choice(flag, typed, join(std::vector<std::string>(words.begin(), words.end() - 1)),
                                       words.back()));
}

std::vector<Option> operator+(std::vector<Option> left, const std::vector<Option>& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

}  // namespace gmsync
