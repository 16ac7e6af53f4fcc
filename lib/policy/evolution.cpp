#include "policy/evolution.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "messages/storage_policy.hpp"
#include "messages/tables.hpp"
#include "model/text.hpp"
#include "policy/naming.hpp"
#include "policy/privacy/column_policy.hpp"
#include "policy/renaming.hpp"
#include "policy/widening.hpp"

namespace gmsync {
namespace {

void add_column(Evolution& next, const SourceColumn& source, const NameRules& rules) {
    Column column = new_column(source, next.layout, rules);
    if (column.name != source.name) {
        next.warnings.push_back({WarningCode::Renamed, msg::column_renamed(source.name, column.name)});
    }
    if (!source.type_is_known) {
        next.warnings.push_back({WarningCode::UnknownType, msg::column_type_unknown(source.name, source.declared)});
    }
    next.layout.columns.push_back(std::move(column));
}

/// Filling a column that came back would overwrite what it held when it went.
void preserve_old_values(Evolution& next, ColumnId id, const NameRules& rules) {
    Column preserved = next.layout.columns[id];
    preserved.state = ColumnState::Preserved;
    preserved.preserves = id;
    name_column(preserved, fmt::format("{}_dropped_{}", preserved.source_name, next.layout.version), next.layout,
                rules);
    next.warnings.push_back({WarningCode::Renamed, msg::column_returned(preserved.source_name, preserved.name)});
    next.layout.columns.push_back(std::move(preserved));
    next.column_returned = true;
}

void apply_roles(Layout& layout, const TableSpec& spec, const Schema& schema, const Roles& roles) {
    layout.kind = spec.kind;
    layout.comment = schema.comment.empty() ? spec.description : schema.comment;
    layout.is_view = schema.is_view;
    layout.filter_columns.clear();
    for (const RowCondition& condition : schema.filter) layout.filter_columns.push_back(condition.column);
    layout.key.clear();
    for (const SourceColumn* column : roles.key) layout.key.push_back(id_in(layout, column).value());
    layout.created = id_in(layout, roles.created);
    layout.age = id_in(layout, roles.age);
    if (roles.zipper) {
        layout.zipper = ZipperState::On;
    } else if (layout.zipper == ZipperState::On) {
        layout.zipper = ZipperState::Paused;
    }
}

/// Returns the stored column that this one continues, if any.
std::optional<ColumnId> follow_name(Evolution& next, const Layout& old, const TableSpec& spec, const Schema& schema,
                                    const std::string& name, const NameRules& rules) {
    const std::optional<ColumnId> id = old.find(name);
    const std::optional<ColumnId> earlier = renamed_column(old, spec, schema, name);
    if (!earlier || earlier == id) return id;
    if (!id) {
        rename_column(next.layout, *earlier, name, rules);
        return earlier;
    }
    Column& column = next.layout.columns[*id];
    const Column& was = old.columns[*earlier];
    if (was.state != ColumnState::Dropped || std::ranges::count(column.earlier_names, was.source_name) > 0) return id;
    column.earlier_names.push_back(was.source_name);
    column.has_unmasked_values = column.has_unmasked_values || was.has_unmasked_values || was.masks != column.masks;
    next.split_columns[*id] = *earlier;
    next.warnings.push_back({WarningCode::Renamed, msg::column_history_joined(name, was.source_name)});
    return id;
}

/// Records that a column's values get these masks from now on.
void change_masks(Column& column, const ColumnMasks& masks, const TableState& last) {
    if (column.masks == masks) return;
    column.masks = masks;
    column.has_unmasked_values = last.last_row_id > 0;
    if (has_hash(masks) && !column.hashed_after) column.hashed_after = {last.seq + 1, last.topic.last};
}

void follow_columns(Evolution& next, const TableState& last, const TableSpec& spec, const Schema& schema,
                    const Roles& roles, const NameRules& rules, const Zone& zone) {
    const Layout& old = last.layout;
    std::vector<std::string> remasked;
    std::vector<ColumnId> dropped = old.live_columns();
    for (const SourceColumn* source : roles.columns) {
        auto id = follow_name(next, old, spec, schema, source->name, rules);
        // A name that differs only in case is the same column, unless the source has both.
        const auto is_stored_name = [&](const SourceColumn* other) {
            return other != source && other->name == old.columns[*id].source_name;
        };
        if (id && std::ranges::any_of(roles.columns, is_stored_name)) id.reset();
        const bool is_new = !id || old.columns[*id].state != ColumnState::Live;
        if (is_new) {
            next.changes.push_back(fmt::format("new_column:{}:{}", source->name, source->declared));
            next.changes_in_words.push_back(msg::column_added(source->name, source->declared));
        }
        if (!id) {
            add_column(next, *source, rules);
            continue;
        }
        std::erase(dropped, *id);
        if (is_new) preserve_old_values(next, *id, rules);

        Column& column = next.layout.columns[*id];
        if (!is_new && column.masks != source->masks) {
            next.former_masks[*id] = column.masks;
            if (!source->masks.empty()) remasked.push_back(source->name);
        }
        if (!is_new && (column.declared != source->declared || column.source_name != source->name ||
                        column.masks != source->masks)) {
            next.changes.push_back(fmt::format("change_column:{}:{}", source->name, source->declared));
            const std::string& old_name = old.columns[*id].source_name;
            next.changes_in_words.push_back(column.declared != source->declared
                                                ? msg::column_retyped(source->name, column.declared, source->declared)
                                            : old_name != source->name
                                                ? msg::column_has_new_name(old_name, source->name)
                                                : msg::column_remasked(source->name));
        }
        column.source_name = source->name;
        column.state = ColumnState::Live;
        column.declared = source->declared;
        column.type = widen(column.type, source->masked_type(), zone);
        column.is_emptied = false;
        change_masks(column, source->masks, last);
        column.comment = source->comment;
    }
    for (const ColumnId id : dropped) {
        next.layout.columns[id].state = ColumnState::Dropped;
        next.changes.push_back("drop_column:" + old.columns[id].source_name);
        next.changes_in_words.push_back(msg::column_dropped(old.columns[id].source_name));
    }
    if (!remasked.empty()) next.warnings.push_back({WarningCode::BeyondPolicy, msg::masks_changed(join(remasked))});
}

Identity identity_across(const Layout& old, const Layout& next, std::optional<ColumnId> age) {
    if (!age || (age != old.created && age != next.created)) return Identity::Key;
    const bool converted = *age < old.columns.size() && old.columns[*age].declared != next.columns[*age].declared;
    return converted ? Identity::KeyAndConvertedBirth : Identity::KeyAndBirth;
}

bool is_respelled(const Layout& old, const Layout& next) {
    return std::ranges::any_of(old.live_columns(),
                               [&](ColumnId id) { return old.columns[id].type.kind != next.columns[id].type.kind; });
}

std::optional<FingerprintSpec> shared_spec_of(const Layout& old, const Layout& next) {
    const FingerprintSpec before = FingerprintSpec::of(old);
    const FingerprintSpec after = FingerprintSpec::of(next);
    const bool has_same_masks = std::ranges::all_of(
        before.content, [&](ColumnId id) { return old.columns[id].masks == next.columns[id].masks; });
    if (before == after && !is_respelled(old, next) && has_same_masks) return std::nullopt;

    FingerprintSpec shared_spec;
    std::ranges::set_intersection(before.content, after.content, std::back_inserter(shared_spec.content));
    if (shared_spec.content.empty()) return after;
    const auto is_shared = [&](const std::vector<ColumnId>& ids) {
        return std::ranges::includes(shared_spec.content, ids);
    };
    // The old key is preferred: it says which row a stored row was, and the new one may join rows that it kept apart.
    if (!before.key.empty() && is_shared(before.key)) {
        shared_spec.key = before.key;
    } else if (is_shared(after.key)) {
        shared_spec.key = after.key;
    }
    // The old `created` is preferred too, so that a key that was reused just now does not overwrite its old row.
    for (const auto& age : {next.age, next.created, old.created}) {
        if (age && is_shared({*age})) shared_spec.age = age;
    }
    shared_spec.age_is_created = identity_across(old, next, shared_spec.age) == Identity::KeyAndBirth;
    return shared_spec;
}

}  // namespace

Evolution first_layout(const TableSpec& spec, const Schema& schema, const Roles& roles,
                       std::span<const std::string> taken_names, const NameRules& rules) {
    Evolution first;
    first.layout.table = schema.table;
    const std::string wanted = spec.target.value_or(spec.prefix + schema.table);
    first.layout.name = table_name(wanted, taken_names, rules);
    if (first.layout.name != wanted) {
        first.warnings.push_back({WarningCode::Renamed, msg::table_renamed(first.layout.name)});
    }
    for (const SourceColumn* column : roles.columns) add_column(first, *column, rules);
    apply_roles(first.layout, spec, schema, roles);
    return first;
}

Evolution evolve(const TableState& last, const TableSpec& spec, const Schema& schema, const Roles& roles,
                 const NameRules& rules, const Zone& zone) {
    const Layout& old = last.layout;
    if (old.is_history() && spec.kind != TableKind::History) {
        throw Error(Fault::Failed,
                    msg::history_kind_changed(name_of(spec.kind)).with_advice(msg::set_kind_to_history(spec.name)));
    }
    require_same_filter(old, spec, schema);
    require_no_unmasked_successor(old, spec, schema, roles.columns);
    Evolution next{.layout = old};
    follow_columns(next, last, spec, schema, roles, rules, zone);
    next.likely_renames = likely_renamed_columns(old, next.layout);
    for (Column& added : std::span(next.layout.columns).subspan(old.columns.size())) added.added_in_seq = last.seq + 1;
    apply_roles(next.layout, spec, schema, roles);
    for (const Message& lifted : lifted_policy(old, next.layout))
        next.warnings.push_back({WarningCode::BeyondPolicy, lifted});
    next.layout.key_has_changed =
        old.key_has_changed || FingerprintSpec::of(old).key != FingerprintSpec::of(next.layout).key;
    next.shared_spec = shared_spec_of(old, next.layout);
    next.stored_fingerprints_apply =
        !next.shared_spec || (next.shared_spec == FingerprintSpec::of(old) && !is_respelled(old, next.layout));
    next.identity = identity_across(old, next.layout, next.shared_spec ? next.shared_spec->age : next.layout.age);
    if (!next.changes.empty()) ++next.layout.version;
    // A mask is the site's own doing, and has a warning of its own.
    const auto is_of_source = [](const Message& change) { return change.text().code != msg::column_remasked.code; };
    if (std::ranges::any_of(next.changes_in_words, is_of_source))
        next.warnings.insert(next.warnings.begin(),
                             {WarningCode::SchemaChange, msg::columns_changed(next.changes_in_words)});
    return next;
}

}  // namespace gmsync
