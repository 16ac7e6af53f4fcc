#pragma once

#include "ports/warehouse.hpp"
#include "warehouses/sql/link.hpp"

namespace gmsync::sql {

std::unique_ptr<Load> begin_load(const Database& database, const std::string& table, Duration lock_wait);
std::unique_ptr<TableReader> begin_reading(const Database& database, const std::string& table);

}  // namespace gmsync::sql
