#include "catalogs/sql/descriptions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "messages/catalog_sql.hpp"
#include "model/batches.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

/// A column is not unique by being one of several in a unique index.
std::string key_of(const std::string& column, std::span<const Index> indexes) {
    std::string key;
    for (const Index& index : indexes) {
        if (index.kind == IndexKind::Plain || std::ranges::count(index.columns, column) == 0) continue;
        if (index.kind == IndexKind::Primary) return "primary";
        if (index.columns.size() == 1) key = "unique";
    }
    return key;
}

std::string indexes_in_words(std::span<const Index> indexes) {
    std::vector<std::string> parts;
    for (const Index& index : indexes) {
        std::vector<std::string> columns = index.columns;
        std::ranges::replace(columns, std::string(), std::string("<expression>"));
        const std::string head = index.kind == IndexKind::Primary  ? "PRIMARY KEY"
                                 : index.kind == IndexKind::Unique ? "UNIQUE " + index.name
                                                                   : index.name;
        parts.push_back(fmt::format("{} ({})", head, join(columns)));
    }
    std::ranges::sort(parts);
    return join(parts, "; ");
}

}  // namespace

CatalogTable catalog_table(const Schema& schema) {
    CatalogTable table{.name = schema.table, .type = schema.is_view ? "view" : "table", .comment = schema.comment};
    table.columns.reserve(schema.columns.size());
    for (const SourceColumn& column : schema.columns) {
        table.columns.push_back(
            {column.name, column.declared, column.nullable, column.comment, key_of(column.name, schema.indexes)});
    }
    set_property(table, "indexes", indexes_in_words(schema.indexes));
    return table;
}

void set_property(CatalogTable& table, const std::string& name, const std::string& value) {
    if (!value.empty()) table.properties[name] = value;
}

Statistics statistics_of(std::string_view rows, std::string_view bytes) {
    return {parse_number<std::int64_t>(rows), parse_number<std::int64_t>(bytes)};
}

std::vector<std::string> unlisted(std::span<const std::string> names, std::span<const std::string> listed) {
    const std::set<std::string_view> known(listed.begin(), listed.end());
    std::vector<std::string> rest;
    std::ranges::copy_if(names, std::back_inserter(rest),
                         [&](const std::string& name) { return !known.contains(name); });
    return rest;
}

std::vector<std::string> names_of(std::span<const ListedTable> tables) {
    std::vector<std::string> names;
    std::ranges::transform(tables, std::back_inserter(names), &ListedTable::name);
    return names;
}

void give_in_pages(const std::string& table, std::span<const CatalogPartition> partitions, const PartitionSink& sink) {
    if (partitions.empty()) throw Error(Fault::Transient, msg::partitions_vanished(table));
    in_batches(partitions, most_partitions_in_page, sink);
}

void keep_only(std::vector<CatalogTable>& described, std::span<const std::string> seen) {
    const std::set<std::string_view> names(seen.begin(), seen.end());
    std::erase_if(described, [&](const CatalogTable& table) { return !names.contains(table.name); });
}

}  // namespace gmsync
