#pragma once

#include "ports/warehouse.hpp"
#include "warehouses/sql/link.hpp"

namespace gmsync::sql {

std::unique_ptr<Warehouse> make_warehouse(std::unique_ptr<Link> link);

}  // namespace gmsync::sql
