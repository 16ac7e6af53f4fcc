#include "policy/privacy/column_policy.hpp"

#include "messages/storage_policy.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

using Names = std::vector<std::string>;

Names names_of_column(const TableSpec& spec, const std::string& column) {
    Names names{column};
    for (const auto& [name, old_name] : spec.renamed_columns) {
        if (same_name(name, column)) names.push_back(old_name);
        if (same_name(old_name, column)) names.push_back(name);
    }
    return names;
}

bool matches_column(const TableSpec& spec, std::string_view pattern, const std::string& column) {
    return std::ranges::any_of(names_of_column(spec, column),
                               [&](const std::string& name) { return matches_pattern(pattern, name); });
}

bool any_matches(const TableSpec& spec, const Names& patterns, const std::string& column) {
    return std::ranges::any_of(patterns,
                               [&](const std::string& pattern) { return matches_column(spec, pattern, column); });
}

/// Returns nothing if the rule is not about this column.
std::optional<ColumnMask> mask_by_rule(const TableSpec& spec, const MaskRule& rule, const std::string& column,
                                       ColumnType type) {
    const std::size_t dot = matches_column(spec, rule.pattern, column) ? std::string::npos : rule.pattern.find('.');
    const std::string_view columns = std::string_view(rule.pattern).substr(0, dot);
    if (!matches_column(spec, columns, column)) return std::nullopt;
    const bool is_wildcard = columns.find('*') != std::string_view::npos;
    // A wildcard for JSON columns, such as `config*.password`, does not mean `config_id`.
    if (is_wildcard && (spec.keeps(column) || (dot != std::string::npos && !type.is_string()))) return std::nullopt;
    return ColumnMask{dot == std::string::npos ? "" : rule.pattern.substr(dot + 1), rule.mask};
}

/// Returns the rules in effect. One for the whole value also hides every member, so it leaves no room for others.
std::vector<const MaskRule*> rules_in_effect(const TableSpec& spec, const std::string& column, ColumnType type) {
    std::vector<const MaskRule*> of_members;
    const MaskRule* of_whole = nullptr;
    for (const MaskRule& rule : spec.mask) {
        const auto mask = mask_by_rule(spec, rule, column, type);
        if (mask && mask->members.empty()) of_whole = &rule;
        if (mask && !mask->members.empty()) of_members.push_back(&rule);
    }
    return of_whole != nullptr ? std::vector{of_whole} : of_members;
}

RowCondition condition_on(const SourceColumn& column, RowCondition condition, const std::string& table) {
    condition.column = column.name;
    std::string scratch;
    for (std::string& value : condition.values) {
        const bool is_number =
            value.find_first_not_of("+-.0123456789") == std::string::npos && parse_number<double>(value);
        if (column.type.is_exact_number() && !is_number)
            throw Error(Fault::Failed,
                        msg::filter_value_no_number(value, column.name).with_advice(msg::correct_filter(table)));
        value = std::string(canonical(column.type, value, scratch));
    }
    return condition;
}

const SourceColumn* find_by_any_name(const TableSpec& spec, const Schema& schema, const std::string& name) {
    for (const std::string& alias : names_of_column(spec, name)) {
        if (const SourceColumn* column = schema.find(alias)) return column;
    }
    return nullptr;
}

}  // namespace

bool is_excluded(const TableSpec& spec, const std::string& column) {
    return any_matches(spec, spec.exclude, column) && !spec.keeps(column);
}

bool is_listed(const TableSpec& spec, const std::string& column) {
    const auto is_this = [&](const std::optional<std::string>& name) { return name && same_name(*name, column); };
    return spec.columns.empty() || any_matches(spec, spec.columns, column) || std::ranges::any_of(spec.key, is_this) ||
           std::ranges::any_of(spec.watch, is_this) || is_this(spec.cursor) || is_this(spec.created) ||
           is_this(spec.range_column);
}

std::vector<Versioning> versioning_of(const TableSpec& spec, const Layout& layout) {
    Names stamps = spec.watch;
    if (spec.cursor) stamps.push_back(*spec.cursor);
    std::vector<Versioning> all;
    for (const ColumnId id : layout.live_columns()) {
        const std::string& name = layout.columns[id].source_name;
        all.push_back(any_matches(spec, spec.unversioned, name) ? Versioning::Never
                      : any_matches(spec, stamps, name)         ? Versioning::Alone
                                                                : Versioning::Always);
    }
    return all;
}

ColumnMasks masks_of(const TableSpec& spec, const std::string& column, ColumnType type) {
    ColumnMasks masks;
    for (const MaskRule* rule : rules_in_effect(spec, column, type))
        masks.push_back(mask_by_rule(spec, *rule, column, type).value());
    return masks;
}

bool has_hash(const ColumnMasks& masks) {
    return std::ranges::count(masks, Mask::Hash, &ColumnMask::mask) > 0;
}

Schema with_policy(Schema schema, const TableSpec& spec) {
    for (SourceColumn& column : schema.columns) column.masks = masks_of(spec, column.name, column.type);
    schema.filter.clear();
    for (const RowCondition& condition : spec.only) {
        if (const SourceColumn* column = find_by_any_name(spec, schema, condition.column)) {
            schema.filter.push_back(condition_on(*column, condition, spec.name));
        } else if (condition.is_required && !schema.columns.empty()) {
            throw Error(Fault::Failed,
                        msg::filter_column_missing(condition.column).with_advice(msg::correct_filter(spec.name)));
        }
    }
    // Paging resumes from the last row's key, which a mask would alter. It tells the last page by its row count, which
    // a filter would lower.
    const auto is_masked = [&](const std::string& name) {
        return schema.find(name) != nullptr && !schema.find(name)->masks.empty();
    };
    for (Index& index : schema.indexes)
        index.is_ordered = index.is_ordered && schema.filter.empty() && std::ranges::none_of(index.columns, is_masked);
    return schema;
}

void require_same_filter(const Layout& layout, const TableSpec& spec, const Schema& schema) {
    for (const RowCondition& condition : spec.only) {
        const auto is_this = [&](const std::string& name) { return same_name(name, condition.column); };
        if (std::ranges::none_of(layout.filter_columns, is_this) ||
            find_by_any_name(spec, schema, condition.column) != nullptr)
            continue;
        throw Error(Fault::Failed,
                    msg::filter_column_lost(condition.column).with_advice(msg::correct_filter(spec.name)));
    }
}

void require_no_unmasked_successor(const Layout& layout, const TableSpec& spec, const Schema& schema,
                                   std::span<const SourceColumn* const> read) {
    for (const ColumnId id : layout.live_columns()) {
        const Column& stored = layout.columns[id];
        const bool is_masked = !masks_of(spec, stored.source_name, stored.type).empty();
        if (!is_masked || find_by_any_name(spec, schema, stored.source_name) != nullptr) continue;
        for (const SourceColumn* column : read) {
            const auto known = layout.find(column->name);
            const bool is_new = !known || layout.columns[*known].state != ColumnState::Live;
            const bool could_hold_it = column->declared == stored.declared || column->type.is_string();
            const bool is_accounted_for =
                !column->masks.empty() || spec.keeps(column->name) || names_of_column(spec, column->name).size() > 1;
            if (!is_new || !could_hold_it || is_accounted_for) continue;
            throw Error(Fault::Failed, msg::masked_column_may_be_renamed(stored.source_name, column->name)
                                           .with_advice(msg::mask_rename_or_keep(spec.name, column->name)));
        }
    }
}

std::vector<Message> lifted_policy(const Layout& old, const Layout& next) {
    Names unmasked;
    for (const ColumnId id : old.live_columns()) {
        const Column& column = next.columns[id];
        if (column.state == ColumnState::Live && column.masks.empty() && !old.columns[id].masks.empty())
            unmasked.push_back(column.source_name);
    }
    Names unfiltered = old.filter_columns;
    std::erase_if(unfiltered, [&](const std::string& name) {
        const auto id = old.find(name);
        return std::ranges::count(next.filter_columns, id ? next.columns[*id].source_name : name) > 0;
    });
    std::vector<Message> messages;
    if (!unmasked.empty()) messages.push_back(msg::masks_lifted(join(unmasked)).with_advice(msg::put_policy_back()));
    if (!unfiltered.empty())
        messages.push_back(msg::filter_lifted(join(unfiltered)).with_advice(msg::put_filter_back()));
    return messages;
}

std::vector<Message> missing_limits(const TableSpec& spec, const TableSpec& earlier) {
    std::vector<Message> missing;
    for_each_policy_entry(earlier, [&](const std::string& key, const std::string& entry) {
        if (key == "keep" || key == "unversioned") return;
        bool is_there = false;
        for_each_policy_entry(spec, [&](const std::string& own_key, const std::string& own_entry) {
            is_there = is_there || (own_key == key && (key == "columns" || matches_column(spec, own_entry, entry)));
        });
        if (!is_there) missing.push_back(msg::policy_entry(key, entry));
    });
    return missing;
}

std::vector<Message> unmatched_patterns(const TableSpec& spec, const Schema& schema) {
    std::vector<Message> messages;
    for_each_policy_entry(spec, [&](const std::string& key, const std::string& pattern) {
        if (spec.layer_of(key, pattern) != Layer::File || key == "only") return;
        const std::string columns = key == "mask" ? pattern.substr(0, pattern.find('.')) : pattern;
        Names names;
        for (const SourceColumn& column : schema.columns) {
            if (matches_column(spec, pattern, column.name) || matches_column(spec, columns, column.name)) return;
            names.push_back(column.name);
        }
        messages.push_back(msg::pattern_unmatched(pattern, key, spec.name)
                               .with_advice(msg::correct_or_remove_pattern(
                                   nearest(replace_all(columns, "*", ""), names).value_or(""))));
    });
    return messages;
}

std::vector<AppliedSetting> settings_of(const TableSpec& spec, const SourceColumn& column, bool is_read) {
    std::vector<AppliedSetting> settings;
    const auto add = [&](const char* key, const std::string& entry, std::string_view value = "") {
        settings.push_back({key, entry, std::string(value), spec.layer_of(key, entry)});
    };
    const auto add_first_match = [&](const char* key, const Names& patterns) {
        const auto found = std::ranges::find_if(
            patterns, [&](const std::string& pattern) { return matches_column(spec, pattern, column.name); });
        if (found != patterns.end()) add(key, *found);
    };
    for (const RowCondition& condition : spec.only) {
        if (matches_column(spec, condition.column, column.name)) add("only", condition.column, join(condition.values));
    }
    if (is_excluded(spec, column.name)) {
        add_first_match("exclude", spec.exclude);
    } else if (!is_read) {
        settings.push_back({"columns", "", "", spec.layer_of("columns", spec.columns.at(spec.columns.size() - 1))});
    } else {
        add_first_match("keep", spec.keep);
        for (const MaskRule* rule : rules_in_effect(spec, column.name, column.type))
            add("mask", rule->pattern, name_of(rule->mask));
        add_first_match("unversioned", spec.unversioned);
    }
    return settings;
}

const Column* column_with_other_masks(const TableSpec& spec, const Layout& layout) {
    const auto found = std::ranges::find_if(layout.columns, [&](const Column& column) {
        return column.state == ColumnState::Live && column.masks != masks_of(spec, column.source_name, column.type);
    });
    return found == layout.columns.end() ? nullptr : &*found;
}

bool is_left_out(const TableSpec& spec, const TableState& state, ColumnId id) {
    const Column& column = state.layout.columns[id];
    if (is_excluded(spec, column.source_name)) return true;
    // Only a sync knows the source's own key, which `columns` always lets in.
    const bool was_let_in = column.state == ColumnState::Live && spec.columns == state.spec.columns;
    return !is_listed(spec, column.source_name) && !was_let_in && std::ranges::count(state.layout.key, id) == 0;
}

std::vector<std::string> columns_beyond_policy(const TableSpec& spec, const TableState& state) {
    Names names;
    for (const ColumnId id : state.layout.all_columns()) {
        const Column& column = state.layout.columns[id];
        const ColumnMasks masks = masks_of(spec, column.source_name, column.type);
        const bool lacks_masks = !masks.empty() && (masks != column.masks || column.has_unmasked_values);
        if (!column.is_emptied && (lacks_masks || is_left_out(spec, state, id))) names.push_back(column.name);
    }
    return names;
}

}  // namespace gmsync
