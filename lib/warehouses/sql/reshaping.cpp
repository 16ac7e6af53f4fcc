#include "warehouses/sql/reshaping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "db/quoting.hpp"
#include "messages/warehouses.hpp"
#include "warehouses/sql/columns.hpp"
#include "warehouses/sql/indexes.hpp"
#include "warehouses/sql/views.hpp"
#include "warehouses/sql/widening.hpp"

namespace gmsync::sql {
namespace {

using Statements = std::vector<std::string>;

void append(Statements& statements, const Statements& more) {
    statements.insert(statements.end(), more.begin(), more.end());
}

std::vector<std::string> object_names(const Layout& layout) {
    std::vector<std::string> names = view_names(layout);
    for (const Part part : parts_of(layout)) names.push_back(table_name(part, layout));
    return names;
}

void require_free_names(const Database& database, const Layout& layout, const std::vector<std::string>& ours) {
    std::vector<std::string> names = object_names(layout);
    std::erase_if(names, [&](const std::string& name) { return std::ranges::count(ours, name) > 0; });
    if (const auto taken = database.session.reserve(names))
        throw Error(Fault::Failed, msg::name_taken_in_warehouse(*taken));
}

std::string definition(Part part, const Column& column, const Dialect& dialect) {
    return fmt::format("{} {}{}", quote_name(name_in(part, column)), dialect.type_name(column.stored),
                       dialect.inline_comment(column.comment, Commented::Column));
}

std::vector<std::string> own_definitions(Part part, const Layout& layout, const Dialect& dialect) {
    const std::vector<Field> fields =
        part == Part::Rows ? row_fields(layout) + tombstone_fields(layout) : version_fields();
    std::vector<std::string> definitions;
    for (const Field& field : fields) {
        std::string type = dialect.field_type(field);
        // Rows are addressed by these two, so even one that someone else puts in has to have them.
        if (field.name == "_gm_id" || field.name == "_gm_key") type += " NOT NULL DEFAULT 0";
        if (field.name == "_gm_id" && dialect.has_unique_ids()) type = dialect.serial_type();
        definitions.push_back(field.name + " " + type);
    }
    definitions.push_back("_gm_raw " + dialect.json_type());
    if (part == Part::Versions) definitions.push_back(dialect.day_column("start_time"));
    if (part == Part::Rows && layout.is_history()) definitions.push_back(dialect.day_column("_gm_created"));
    std::erase(definitions, "");
    return definitions;
}

/// Gives the statements that update a part's comments. `old` is null for a new part, and a new column may already have
/// its comment in its definition.
Statements comments(Part part, const Layout* old, const Layout& layout, const Dialect& dialect) {
    const std::string table = table_name(part, layout);
    Statements statements;
    if (layout.comment != (old != nullptr ? old->comment : "")) {
        statements.push_back(dialect.comment_on(table, nullptr, layout.comment));
    }
    for (const ColumnId id : layout.all_columns()) {
        const Column& column = layout.columns[id];
        const bool is_new = old == nullptr || id >= old->columns.size();
        if (is_new ? column.comment.empty() || !dialect.inline_comment(column.comment, Commented::Column).empty()
                   : column.comment == old->columns[id].comment) {
            continue;
        }
        const Field field{name_in(part, column), column.stored, true};
        statements.push_back(dialect.comment_on(table, &field, column.comment));
    }
    std::erase(statements, "");
    return statements;
}

Statements create_part(Part part, const Layout& layout, const Dialect& dialect) {
    std::vector<std::string> definitions;
    for (const Column& column : layout.columns) definitions.push_back(definition(part, column, dialect));
    append(definitions, own_definitions(part, layout, dialect));
    return {fmt::format("CREATE TABLE {} (\n{}  {}\n){}", dialect.table(table_name(part, layout)),
                        dialect.inline_comment(layout.comment, Commented::Table), join(definitions, ",\n  "),
                        dialect.table_options()),
            dialect.identify_rows(table_name(part, layout))};
}

/// Copies a column's values into the column that preserves them. Closed versions are never written again, so they keep
/// theirs where it is; gone rows are copied, since one may return.
std::string fill_preserved_column(Part part, const Layout& layout, const Column& preserved, const Dialect& dialect) {
    const Column& original = layout.columns[preserved.preserves.value()];
    return fmt::format("UPDATE {} SET {} = {}, _gm_raw = {} WHERE {}", dialect.table(table_name(part, layout)),
                       quote_name(name_in(part, preserved)), quote_name(name_in(part, original)),
                       dialect.json_union("_gm_raw", dialect.json_renamed("_gm_raw", original.name, preserved.name)),
                       part == Part::Rows ? "1 = 1" : "dp <> 'EXPIRED'");
}

Statements extend_part(Part part, const Layout& old, const Layout& layout, const Dialect& dialect) {
    const std::string add = fmt::format("ALTER TABLE {} ADD COLUMN ", dialect.table(table_name(part, layout)));
    Statements statements;
    const auto had = own_definitions(part, old, dialect);
    for (const std::string& own : own_definitions(part, layout, dialect)) {
        if (std::ranges::count(had, own) == 0) statements.push_back(add + own);
    }
    for (const Column& column : std::span(layout.columns).subspan(old.columns.size())) {
        statements.push_back(add + definition(part, column, dialect));
        if (column.preserves) statements.push_back(fill_preserved_column(part, layout, column, dialect));
    }
    return statements;
}

std::vector<IndexDefinition> without(std::vector<IndexDefinition> indexes, const std::vector<IndexDefinition>& others) {
    std::erase_if(indexes, [&](const IndexDefinition& index) { return std::ranges::count(others, index) > 0; });
    return indexes;
}

std::vector<ColumnId> renamed_columns(const Layout& old, const Layout& wanted) {
    std::vector<ColumnId> ids = old.all_columns();
    std::erase_if(ids, [&](ColumnId id) { return old.columns[id].name == wanted.columns[id].name; });
    return ids;
}

void rename_columns(const Database& database, Part part, const Layout& old, const Layout& wanted) {
    const Dialect& dialect = database.dialect;
    const std::string table = table_name(part, old);
    for (const ColumnId id : renamed_columns(old, wanted)) {
        const Column& was = old.columns[id];
        const Column& column = wanted.columns[id];
        database.session.rename_column(table, name_in(part, was), name_in(part, column));
        database.session.execute(
            fmt::format("UPDATE {} SET _gm_raw = {} WHERE _gm_raw IS NOT NULL", dialect.table(table),
                        dialect.json_union(dialect.json_without("_gm_raw", {&was.name, 1}),
                                           dialect.json_renamed("_gm_raw", was.name, column.name))));
    }
}

bool needs_altering(Part part, const Layout& old, const Layout& wanted, const Dialect& dialect) {
    const auto is_retyped = [&](const Column& column) { return dialect.differ(column.stored, column.type); };
    return !extend_part(part, old, wanted, dialect).empty() || !renamed_columns(old, wanted).empty() ||
           std::ranges::any_of(wanted.columns, is_retyped);
}

struct MissingColumn {
    std::string name;
    std::string definition;
};

std::vector<MissingColumn> columns_to_add(Part part, const Layout& layout, const Relation& found,
                                          const Dialect& dialect) {
    std::vector<MissingColumn> columns;
    for (const Column& column : layout.columns) {
        if (!found.has_column(name_in(part, column)))
            columns.push_back({name_in(part, column), definition(part, column, dialect)});
    }
    for (const std::string& own : own_definitions(part, layout, dialect)) {
        const std::string name = own.substr(0, own.find(' '));
        if (!found.has_column(name)) columns.push_back({name, own});
    }
    return columns;
}

/// Someone may have given the name of a table that they dropped to one of their own.
bool is_archive_table(const Relation* found) {
    return found != nullptr && (found->has_column("_gm_id") || found->has_column("_gm_key"));
}

}  // namespace

void create_table(const Database& database, const Layout& layout) {
    require_free_names(database, layout, {});
    Statements tables;
    Statements deferred_ddl;
    for (const Part part : parts_of(layout)) {
        database.session.will_create(table_name(part, layout));
        append(tables, create_part(part, layout, database.dialect));
        append(deferred_ddl, comments(part, nullptr, layout, database.dialect));
    }
    database.execute_all(std::move(tables));
    append(deferred_ddl, replace_views(layout, database.dialect));
    database.session.define(deferred_ddl);
}

Reshaped grow_table(const Database& database, const Layout& old, const Layout& wanted) {
    const Dialect& dialect = database.dialect;
    const auto is_lagging = [](const Column& column) { return column.stored != column.type; };
    if (wanted == old && std::ranges::none_of(wanted.columns, is_lagging)) return {old};
    require_free_names(database, wanted, object_names(old));

    const auto is_new = [&](Part part) { return part == Part::Versions && old.zipper == ZipperState::None; };
    // A view's columns cannot be renamed by replacing it.
    Statements grants =
        renamed_columns(old, wanted).empty() ? Statements() : database.session.drop_views(view_names(old));
    Statements statements;
    for (const Part part : parts_of(wanted)) {
        if (is_new(part)) {
            database.session.will_create(table_name(part, wanted));
            append(statements, create_part(part, wanted, dialect));
        } else if (needs_altering(part, old, wanted, dialect)) {
            database.session.will_alter(table_name(part, wanted));
            append(statements, extend_part(part, old, wanted, dialect));
        }
    }
    for (const Part part : parts_of(old)) rename_columns(database, part, old, wanted);
    database.execute_all(std::exchange(statements, {}));

    Reshaped grown{wanted};
    append(grants, widen_columns(database, old, grown));
    const auto old_indexes = indexes_of(old, dialect);
    const auto new_indexes = indexes_of(grown.layout, dialect);
    Statements deferred_ddl;
    for (const auto& index : without(old_indexes, new_indexes)) deferred_ddl.push_back(index.drop);
    for (const auto& index : without(new_indexes, old_indexes)) {
        (is_new(index.part) ? statements : deferred_ddl).push_back(index.create);
    }
    database.execute_all(std::move(statements));
    for (const Part part : parts_of(wanted)) {
        append(deferred_ddl, comments(part, is_new(part) ? nullptr : &old, grown.layout, dialect));
    }
    if (grown.layout != old) append(deferred_ddl, replace_views(grown.layout, dialect));
    append(deferred_ddl, grants);
    database.session.define(deferred_ddl);
    return grown;
}

std::vector<std::string> missing_columns(Part part, const Layout& layout, const Relation& found,
                                         const Dialect& dialect) {
    std::vector<std::string> names;
    for (const MissingColumn& column : columns_to_add(part, layout, found, dialect)) names.push_back(column.name);
    return names;
}

void rebuild_table(const Database& database, const TableState& state) {
    const Dialect& dialect = database.dialect;
    const Layout& layout = state.layout;
    const CatalogListing catalog = database.session.list_catalog(CatalogScope::All);
    Statements statements;
    Statements deferred_ddl;
    for (const Part part : parts_of(layout)) {
        const std::string name = table_name(part, layout);
        const Relation* found = catalog.find(name);
        if (found == nullptr) {
            database.session.will_create(name);
            append(statements, create_part(part, layout, dialect));
            append(deferred_ddl, comments(part, nullptr, layout, dialect));
            continue;
        }
        if (!is_archive_table(found)) throw Error(Fault::Failed, msg::name_taken_in_warehouse(name));
        const std::vector<MissingColumn> columns = columns_to_add(part, layout, *found, dialect);
        if (!columns.empty()) database.session.will_alter(name);
        for (const MissingColumn& column : columns)
            statements.push_back(fmt::format("ALTER TABLE {} ADD COLUMN {}", dialect.table(name), column.definition));
    }
    const bool is_rebuilt = !statements.empty();
    if (is_rebuilt) append(deferred_ddl, replace_views(layout, dialect));
    append(statements, recreate_indexes(missing_indexes(state, catalog, dialect), dialect));
    database.execute_all(std::move(statements));
    database.session.define(deferred_ddl);
    if (!is_rebuilt) remake_views(database, layout, catalog);
}

void rename_table(const Database& database, const Layout& old, const std::string& name) {
    Layout renamed = old;
    renamed.name = name;
    require_free_names(database, renamed, object_names(old));
    const Dialect& dialect = database.dialect;
    const CatalogListing catalog = database.session.list_catalog(CatalogScope::All);
    // The views name the table's row in `_gm_tables`, so they go even if the table keeps its name.
    Statements statements;
    for (const std::string& view : view_names(old)) statements.push_back("DROP VIEW IF EXISTS " + dialect.table(view));
    database.session.define(std::exchange(statements, {}));
    if (name == old.name) return;

    for (const Part part : parts_of(old))
        database.session.rename_table(table_name(part, old), table_name(part, renamed));
    std::vector<IndexDefinition> indexes = indexes_of(old, dialect);
    std::ranges::move(export_indexes(old, dialect), std::back_inserter(indexes));
    if (old.is_history()) indexes.push_back(live_index(old, dialect));
    indexes.push_back(format_1_index(old, dialect));
    for (const IndexDefinition& index : indexes) {
        const Relation* found = catalog.find(table_name(index.part, old));
        if (found != nullptr && found->has_index(index.name)) statements.push_back(index.drop);
    }
    database.session.define(statements);
}

void drop_table(const Database& database, const std::string& name) {
    const CatalogListing catalog = database.session.list_catalog(CatalogScope::All);
    const Layout layout{.name = name, .zipper = ZipperState::On};
    Statements statements;
    for (const std::string& view : view_names(layout)) {
        const Relation* found = catalog.find(view);
        if (found != nullptr && found->is_view)
            statements.push_back("DROP VIEW IF EXISTS " + database.dialect.table(view));
    }
    for (const Part part : parts_of(layout)) {
        const std::string table = table_name(part, layout);
        if (is_archive_table(catalog.find(table)))
            statements.push_back("DROP TABLE IF EXISTS " + database.dialect.table(table));
    }
    database.session.define(statements);
}

}  // namespace gmsync::sql
