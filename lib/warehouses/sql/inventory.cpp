#include "warehouses/sql/inventory.hpp"

#include "messages/recovery.hpp"
#include "policy/naming.hpp"
#include "policy/table_choice.hpp"
#include "warehouses/sql/indexes.hpp"
#include "warehouses/sql/reshaping.hpp"
#include "warehouses/sql/system_schema.hpp"
#include "warehouses/sql/system_tables.hpp"
#include "warehouses/sql/views.hpp"

namespace gmsync::sql {
namespace {

std::optional<Message> why_broken(const Database& database, const Layout& layout, const CatalogListing& catalog) {
    for (const Part part : parts_of(layout)) {
        const std::string name = table_name(part, layout);
        const Relation* found = catalog.find(name);
        const auto columns =
            found == nullptr ? std::vector<std::string>() : missing_columns(part, layout, *found, database.dialect);
        if ((found != nullptr && columns.empty()) || database.session.may_hide(layout.table, name)) continue;
        return found == nullptr ? msg::stored_table_missing(name) : msg::stored_columns_missing(name, join(columns));
    }
    return std::nullopt;
}

/// Finds the tables that have no readable state, by their other system rows or by the index that gmsync gave them.
void add_unlisted_tables(const Database& database, const CatalogListing& catalog, Inventory& inventory) {
    std::vector<std::string> taken;
    for (const TableState& state : inventory.states) taken.push_back(state.layout.name);
    const auto is_taken = [&](const std::string& name) {
        return std::ranges::any_of(taken, [&](const std::string& other) { return same_name(other, name); });
    };
    const auto add = [&](const std::string& table, const std::optional<std::string>& name) {
        if (find_state(inventory.states, table) != nullptr || inventory.broken.contains(table)) return;
        taken.push_back(name && !is_taken(*name) ? *name
                                                 : gmsync::table_name(table, taken, database.dialect.name_rules()));
        inventory.broken.emplace(table, BrokenTable{taken.back(), msg::state_missing()});
    };

    // The site's prefix is not known here.
    const auto name_with_prefix = [&](const std::string& table) {
        std::optional<std::string> shortest;
        for (const auto& [folded, relation] : catalog.relations()) {
            const bool fits =
                relation.name.ends_with(table) && relation.has_column("_gm_hash") && !is_taken(relation.name);
            if (fits && (!shortest || relation.name.size() < shortest->size())) shortest = relation.name;
        }
        return shortest;
    };

    std::map<std::string, std::optional<std::string>> listed;
    for (const TextRow& row :
         database.select_from("_gm_tables", {"SELECT table_name, stored_name FROM _gm_tables", {}, 2}))
        listed[row[0].value_or("")] = row[1];
    for (const char* system_table : {"_gm_schemas", "_gm_events"}) {
        for (const TextRow& row :
             database.select_from(system_table, {database.dialect.distinct_table_names(system_table), {}, 1})) {
            const std::string table = row[0].value_or("");
            add(table, listed[table] ? listed[table] : name_with_prefix(table));
        }
    }
    for (const auto& [table, name] : listed) {
        if (name && !is_taken(*name)) add(table, name);
    }
    for (const auto& [folded, relation] : catalog.relations()) {
        if (!relation.has_column("_gm_hash") || is_taken(relation.name)) continue;
        if (relation.has_index(indexes_of({.name = relation.name}, database.dialect).front().name))
            add(relation.name, relation.name);
    }
}

}  // namespace

Inventory take_inventory(Database database) {
    // The states are read first, as a table only grows: a later commit cannot make the catalog lack what they name.
    Inventory inventory{.states = read_states(database)};
    const CatalogListing catalog = database.session.list_catalog(CatalogScope::All);
    inventory.missing_system_tables = database.missing_system_tables = missing_system_tables(catalog);
    inventory.needs_system_objects = !inventory.missing_system_tables.empty() || lacks_system_index(catalog);
    for (const TableState& state : inventory.states) {
        const Layout& layout = state.layout;
        if (const auto cause = why_broken(database, layout, catalog)) {
            inventory.broken.emplace(layout.table, BrokenTable{layout.name, *cause});
        } else if (auto missing = missing_derived_objects(state, catalog, database.dialect);
                   !missing.empty() && !database.session.may_hide(layout.table, layout.name)) {
            inventory.missing_derived[layout.table] = std::move(missing);
        }
        if (has_format_1_index(layout, catalog, database.dialect)) inventory.outdated.insert(layout.table);
    }
    add_unlisted_tables(database, catalog, inventory);
    return inventory;
}

std::vector<std::string> missing_derived_objects(const TableState& state, const CatalogListing& catalog,
                                                 const Dialect& dialect) {
    std::vector<std::string> names = view_names(state.layout);
    std::erase_if(names, [&](const std::string& view) { return catalog.find(view) != nullptr; });
    for (const IndexDefinition& index : missing_indexes(state, catalog, dialect)) names.push_back(index.name);
    if (has_format_1_index(state.layout, catalog, dialect)) std::erase(names, hash_index(state.layout, dialect).name);
    return names;
}

bool has_remains(const Database& database, const std::string& table) {
    return std::ranges::any_of(std::array{"_gm_tables", "_gm_schemas"}, [&](const std::string& system_table) {
        return !database
                    .select_from(system_table, {"SELECT 1 FROM " + system_table + " WHERE table_name = :1", {table}, 1})
                    .empty();
    });
}

}  // namespace gmsync::sql
