#include "policy/naming.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace gmsync {
namespace {

constexpr std::array<std::string_view, 4> table_suffixes{"", "_zip", "_di", "_df"};
constexpr std::array<std::string_view, 4> zipper_columns{"start_time", "end_time", "dp", "dt"};
constexpr std::size_t longest_suffix = 4;

std::string fitted(const std::string& name, std::size_t max_bytes) {
    if (name.size() <= max_bytes) return name;
    const std::string ending = "_" + short_hash(name);
    return std::string(utf8_prefix(name, max_bytes - ending.size())) + ending;
}

template <typename IsTaken>
std::string first_free(std::string wanted, std::size_t max_bytes, const IsTaken& is_taken) {
    for (;; wanted.insert(0, "src_")) {
        std::string name = fitted(wanted, max_bytes);
        if (!fold_case(name).starts_with("_gm_") && !is_taken(name)) return name;
    }
}

template <typename Names>
bool among(const Names& names, std::string_view name) {
    return std::ranges::any_of(names, [&](std::string_view other) { return same_name(other, name); });
}

}  // namespace

std::string table_name(const std::string& source_name, std::span<const std::string> taken, const NameRules& rules) {
    std::vector<std::string> objects;
    for (const std::string& table : taken) {
        for (const std::string_view suffix : table_suffixes) objects.push_back(table + std::string(suffix));
    }
    return first_free(source_name, rules.max_bytes - longest_suffix, [&](const std::string& name) {
        const auto begins = [&](const std::string& prefix) { return fold_case(name).starts_with(prefix); };
        const auto clashes = [&](std::string_view suffix) { return among(objects, name + std::string(suffix)); };
        return std::ranges::any_of(rules.reserved_table_prefixes, begins) ||
               std::ranges::any_of(table_suffixes, clashes);
    });
}

void name_column(Column& column, const std::string& wanted, const Layout& layout, const NameRules& rules) {
    const auto is_used = [&](const std::string& name, std::string Column::*member) {
        return among(rules.reserved_columns, name) ||
               std::ranges::any_of(layout.columns, [&](const Column& other) { return same_name(other.*member, name); });
    };
    column.name = first_free(wanted, rules.max_bytes, [&](const auto& name) { return is_used(name, &Column::name); });
    column.zip_name = first_free(wanted, rules.max_bytes, [&](const std::string& name) {
        return among(zipper_columns, name) || is_used(name, &Column::zip_name);
    });
}

Layout moved_to(const Layout& layout, std::span<const std::string> taken, const NameRules& rules) {
    Layout moved = layout;
    moved.name = table_name(layout.name, taken, rules);
    moved.columns.clear();
    for (Column column : layout.columns) {
        name_column(column, std::string(column.name), moved, rules);
        column.stored = column.type;
        moved.columns.push_back(std::move(column));
    }
    return moved;
}

}  // namespace gmsync
