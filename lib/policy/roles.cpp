#include "policy/roles.hpp"

#include <algorithm>

#include "messages/storage_policy.hpp"
#include "messages/tables.hpp"
#include "model/text.hpp"
#include "policy/inference.hpp"
#include "policy/name_words.hpp"
#include "policy/privacy/column_policy.hpp"

namespace gmsync {
namespace {

using Columns = std::vector<const SourceColumn*>;

const SourceColumn* find(const Columns& columns, std::string_view name) {
    auto found = std::ranges::find(columns, name, &SourceColumn::name);
    if (found == columns.end())
        found = std::ranges::find_if(columns, [&](const auto* c) { return same_name(c->name, name); });
    return found == columns.end() ? nullptr : *found;
}

bool contains(const Columns& columns, const SourceColumn* column) {
    return std::ranges::find(columns, column) != columns.end();
}

/// Returns the index's columns if they are all among `readable`, and no two rows can share their values.
Columns identifying_columns(const Index& index, const Columns& readable) {
    if (index.kind == IndexKind::Plain) return {};
    Columns key;
    for (const std::string& name : index.columns) {
        const SourceColumn* column = find(readable, name);
        if (column == nullptr || column->nullable) return {};
        key.push_back(column);
    }
    return key;
}

Columns own_key(const Schema& schema, const Columns& readable) {
    for (const IndexKind kind : {IndexKind::Primary, IndexKind::Unique}) {
        for (const Index& index : schema.indexes) {
            Columns key = index.kind == kind ? identifying_columns(index, readable) : Columns{};
            if (!key.empty()) return key;
        }
    }
    return {};
}

Columns described_key(const TableSpec& spec, const Schema& schema, const Columns& readable) {
    Columns key;
    for (const std::string& name : spec.key) {
        const SourceColumn* column = find(readable, name);
        if (column == nullptr) {
            const Message cause =
                schema.find(name) != nullptr ? msg::key_column_excluded(name) : msg::key_column_missing(name);
            throw Error(Fault::Failed, cause.with_advice(msg::correct_descriptor_key("key", spec.name)));
        }
        if (!contains(key, column)) key.push_back(column);
    }
    return key;
}

const SourceColumn* time_column(const Columns& readable, const std::string& name) {
    const SourceColumn* column = find(readable, name);
    return column != nullptr && column->type.can_stamp() ? column : nullptr;
}

void assign_time_roles(const TableSpec& spec, Roles& roles) {
    const auto if_usable = [&](const std::string& name) {
        const SourceColumn* column = time_column(roles.columns, name);
        if (column == nullptr) roles.ignored.push_back(name);
        return column;
    };
    if (spec.cursor) roles.cursor = time_column(roles.columns, *spec.cursor);
    if (spec.cursor && roles.cursor == nullptr) {
        const bool exists = find(roles.columns, *spec.cursor) != nullptr;
        roles.warnings.push_back({WarningCode::NoCursor,
                                  (exists ? msg::cursor_is_no_time : msg::cursor_is_missing)(*spec.cursor, spec.name)});
    }
    if (roles.cursor != nullptr && !(roles.cursor->holds_numbers() && names_id(roles.cursor->name)))
        roles.stamp = roles.cursor;
    for (const std::string& name : spec.watch) {
        const SourceColumn* column = if_usable(name);
        if (column != nullptr && column != roles.cursor && !contains(roles.watch, column))
            roles.watch.push_back(column);
    }
    if (spec.range_column) roles.range = if_usable(*spec.range_column);
    if (roles.range == nullptr) roles.range = roles.stamp;
    if (spec.kind != TableKind::History) return;
    if (spec.created) roles.created = if_usable(*spec.created);
    if (roles.range == nullptr) roles.range = roles.created;
    roles.age = roles.created != nullptr ? roles.created : roles.range;
}

Columns allowed_columns(const TableSpec& spec, const Schema& schema) {
    Columns columns;
    for (const SourceColumn& column : schema.columns) {
        if (!is_excluded(spec, column.name)) columns.push_back(&column);
    }
    const Columns key = own_key(schema, columns);
    std::erase_if(columns,
                  [&](const SourceColumn* column) { return !is_listed(spec, column->name) && !contains(key, column); });
    if (!columns.empty()) return columns;
    throw Error(Fault::Failed, msg::all_columns_excluded().with_advice(msg::correct_descriptor_key(
                                   spec.columns.empty() ? "exclude" : "columns", spec.name)));
}

bool loses_identity(const SourceColumn* column) {
    return !column->masks.empty() && !is_hashed_whole(column->masks);
}

void require_usable_masks(const TableSpec& spec, const Roles& roles) {
    if (const auto lossy = std::ranges::find_if(roles.key, loses_identity); lossy != roles.key.end())
        throw Error(Fault::Failed,
                    msg::key_needs_hash((*lossy)->name).with_advice(msg::hash_or_keep(spec.name, (*lossy)->name)));
    Columns times = roles.watch;
    times.insert(times.end(), {roles.cursor, roles.created, roles.range});
    for (const SourceColumn* column : times) {
        if (column == nullptr || column->masks.empty()) continue;
        throw Error(
            Fault::Failed,
            msg::time_column_masked(column->name).with_advice(msg::keep_or_other_column(spec.name, column->name)));
    }
}

}  // namespace

Roles assign_roles(const TableSpec& spec, const Schema& schema) {
    Roles roles{.columns = allowed_columns(spec, schema)};
    roles.key = spec.key.empty() ? own_key(schema, roles.columns) : described_key(spec, schema, roles.columns);
    roles.key_is_unenforced = !spec.key.empty() && own_key(schema, roles.key).empty();
    assign_time_roles(spec, roles);
    require_usable_masks(spec, roles);
    roles.zipper = spec.zipper.value_or(roles.created == nullptr);
    return roles;
}

TableSpec applied_spec(const TableSpec& spec, const Schema& schema) {
    if (spec.origin != Origin::Inferred) return spec;
    const TableSpec inferred = inferred_spec(schema);
    TableSpec applied = spec;
    applied.description = inferred.description;
    applied.cursor = inferred.cursor && !is_excluded(spec, *inferred.cursor) ? inferred.cursor : std::nullopt;
    return applied;
}

Roles own_roles(const TableSpec& spec, const Schema& schema) {
    Roles roles{.columns = allowed_columns(applied_spec(spec, schema), schema)};
    roles.key = own_key(schema, roles.columns);
    if (std::ranges::any_of(roles.key, loses_identity)) roles.key.clear();
    return roles;
}

std::optional<ColumnId> id_in(const Layout& layout, const SourceColumn* column) {
    return column != nullptr ? layout.find(column->name) : std::nullopt;
}

}  // namespace gmsync
