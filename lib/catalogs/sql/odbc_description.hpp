#pragma once

#include "model/catalog.hpp"
#include "sources/odbc/dialect.hpp"

// These describe tables in the dialect's scope.
namespace gmsync::odbc {

/// Uses the dialect's queries, and where it has none, ODBC's catalog functions. It leaves out what is not listed.
std::vector<CatalogTable> catalog_tables(Connection& connection, const Dialect& dialect,
                                         std::span<const std::string> tables);
std::vector<CatalogPartition> catalog_partitions(Connection& connection, const Dialect& dialect,
                                                 const std::string& table);

}  // namespace gmsync::odbc
