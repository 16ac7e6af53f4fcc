#pragma once

#include "ports/warehouse.hpp"
#include "warehouses/sql/link.hpp"

namespace gmsync::sql {

/// `dialect` has to live as long as `link`.
std::unique_ptr<Warehouse> make_warehouse(std::unique_ptr<Link> link, const Dialect& dialect);

}  // namespace gmsync::sql
