#pragma once

#include "model/schema.hpp"
#include "ports/catalog.hpp"

// Every product's catalog puts its answers into shape with these.
namespace gmsync {

/// Takes the name, comment, columns and indexes. The type is `table` or `view`.
CatalogTable catalog_table(const Schema& schema);
/// Leaves out a property that has no value.
void set_property(CatalogTable& table, const std::string& name, const std::string& value);
/// Parses both figures, and leaves unset one that is not a number.
Statistics statistics_of(std::string_view rows, std::string_view bytes);

/// Drops the tables that are not seen whole any more, since a right may be revoked while their columns are read.
void keep_only(std::vector<CatalogTable>& described, std::span<const std::string> seen);
/// Returns those of the names that are not listed.
std::vector<std::string> unlisted(std::span<const std::string> names, std::span<const std::string> listed);
std::vector<std::string> names_of(std::span<const ListedTable> tables);

/// Throws Fault::Transient if there are none, since the table had some when it was described.
void give_in_pages(const std::string& table, std::span<const CatalogPartition> partitions, const PartitionSink& sink);

}  // namespace gmsync
