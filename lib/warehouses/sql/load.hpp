#pragma once

#include "ports/warehouse.hpp"
#include "warehouses/sql/link.hpp"

// Each works in its `own` transaction or, if that is null, in one that is open and that someone else ends.
namespace gmsync::sql {

std::unique_ptr<Load> begin_load(const Database& database, const std::string& table, std::unique_ptr<Transaction> own);
std::unique_ptr<TableReader> begin_reading(const Database& database, const std::string& table,
                                           std::unique_ptr<Transaction> own);

}  // namespace gmsync::sql
