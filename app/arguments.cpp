#include "app/arguments.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

std::vector<std::string> split_lists(const std::vector<std::string>& lists, std::string_view flag) {
    std::vector<std::string> items;
    for (const std::string& typed : lists) {
        const std::size_t before = items.size();
        for (const std::string& item : split(replace_all(typed, "，", ","), ',')) {
            const std::size_t start = item.find_first_not_of(' ');
            if (start != std::string::npos) items.push_back(item.substr(start, item.find_last_not_of(' ') + 1 - start));
        }
        // An unset shell variable must not come to mean every table.
        if (items.size() == before) throw Error(Fault::Usage, "{} is empty; give it a value, or leave it out", flag);
    }
    return items;
}

}  // namespace

std::vector<Option> SelectionFlags::options() {
    return held_options() + std::vector<Option>{{"--all", "", "the source's undescribed tables too", &all}};
}

std::vector<Option> SelectionFlags::held_options() {
    return {
        {"--table", "NAME", "only this table; repeat it, or give a comma list", &tables},
        {"--kind", "KIND", "only master, relation or history tables", &kinds},
    };
}

Selection SelectionFlags::selection() const {
    Selection chosen{.tables = split_lists(tables, "--table"), .all = all};
    for (const std::string& name : split_lists(kinds, "--kind")) {
        const auto kind = from_name<TableKind>(fold_case(name));
        if (!kind) throw Error(Fault::Usage, "--kind is '{}'; use master, relation or history", name);
        chosen.kinds.push_back(*kind);
    }
    return chosen;
}

Option rows_per_second_option(std::optional<std::string>& target) {
    return {"--max-rows-per-second", "N", "read the source no faster than this", &target};
}

std::int64_t rows_per_second(const std::optional<std::string>& text) {
    return text ? whole_number(*text, "--max-rows-per-second", 1, 1'000'000'000) : 0;
}

const std::string& required(const std::optional<std::string>& value, std::string_view flag) {
    if (!value) throw Error(Fault::Usage, "{} is missing; see --help", flag);
    return *value;
}

std::int64_t whole_number(const std::string& text, std::string_view flag, std::int64_t least, std::int64_t most) {
    const auto number = parse_number<std::int64_t>(text);
    if (number && *number >= least && *number <= most) return *number;
    throw Error(Fault::Usage, "{} is '{}'; give a whole number from {} to {}", flag, text, least, most);
}

std::vector<Option> operator+(std::vector<Option> left, const std::vector<Option>& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

}  // namespace gmsync
