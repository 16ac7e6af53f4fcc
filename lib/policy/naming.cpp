#include "policy/naming.hpp"

#include <algorithm>

#include "model/text.hpp"
#include "policy/privacy/column_policy.hpp"

namespace gmsync {
namespace {

constexpr std::array<std::string_view, 4> table_suffixes{"", "_zip", "_di", "_df"};
constexpr std::array<std::string_view, 4> zipper_columns{"start_time", "end_time", "dp", "dt"};
constexpr std::size_t longest_suffix = 4;

/// Returns the longest start of a name that the rules allow, if `spare` ASCII characters are to follow it.
std::string_view allowed_part(std::string_view name, const NameRules& rules, std::size_t spare) {
    name = utf8_prefix(name, rules.max_bytes - spare);
    std::size_t characters = spare;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const auto byte = static_cast<unsigned char>(name[i]);
        if (begins_character(name[i]) &&
            (++characters > rules.max_characters || (rules.has_mysql_limits && byte >= 0xF0U)))
            return name.substr(0, i);
    }
    return name;
}

std::string fitted(const std::string& name, const NameRules& rules, std::size_t spare) {
    const bool ends_badly = rules.has_mysql_limits && name.find_last_not_of(" \t\n\v\f\r") + 1 != name.size();
    if (allowed_part(name, rules, spare) == name && !ends_badly) return name;
    const std::string ending = "_" + short_hash(name);
    return std::string(allowed_part(name, rules, spare + ending.size())) + ending;
}

template <typename IsTaken>
std::string first_free(std::string wanted, const NameRules& rules, std::size_t spare, const IsTaken& is_taken) {
    for (;; wanted.insert(0, "src_")) {
        std::string name = fitted(wanted, rules, spare);
        if (!fold_case(name).starts_with("_gm_") && !is_taken(name)) return name;
    }
}

template <typename Names>
bool among(const Names& names, std::string_view name) {
    return std::ranges::any_of(names, [&](std::string_view other) { return same_name(other, name); });
}

}  // namespace

std::string table_name(const std::string& source_name, std::span<const std::string> taken, const NameRules& rules) {
    return first_free(source_name, rules, longest_suffix, [&](const std::string& name) {
        const auto begins = [&](const std::string& prefix) { return fold_case(name).starts_with(prefix); };
        // No suffix ends in another, so two tables clash only if the name of one is that of an object of the other.
        const auto clashes = [&](std::string_view suffix) {
            const std::string folded = fold_case(name);
            return among(taken, name + std::string(suffix)) ||
                   (folded.ends_with(suffix) && among(taken, folded.substr(0, folded.size() - suffix.size())));
        };
        return std::ranges::any_of(rules.reserved_table_prefixes, begins) ||
               std::ranges::any_of(table_suffixes, clashes);
    });
}

void name_column(Column& column, const std::string& wanted, const Layout& layout, const NameRules& rules) {
    const auto is_used = [&](const std::string& name, std::string Column::*member) {
        return among(rules.reserved_columns, name) ||
               std::ranges::any_of(layout.columns, [&](const Column& other) { return same_name(other.*member, name); });
    };
    column.name = first_free(wanted, rules, 0, [&](const auto& name) { return is_used(name, &Column::name); });
    column.zip_name = first_free(wanted, rules, 0, [&](const std::string& name) {
        return among(zipper_columns, name) || is_used(name, &Column::zip_name);
    });
}

Column new_column(const SourceColumn& source, const Layout& layout, const NameRules& rules) {
    Column column{.source_name = source.name,
                  .declared = source.declared,
                  .type = source.masked_type(),
                  .stored = source.masked_type(),
                  .comment = source.comment,
                  .masks = source.masks};
    if (has_hash(column.masks)) column.hashed_after.emplace();
    name_column(column, source.name, layout, rules);
    return column;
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
