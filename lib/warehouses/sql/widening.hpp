#pragma once

#include "warehouses/sql/reshaping.hpp"

namespace gmsync::sql {

/// Brings each column's stored type up to its type, or warns of what blocks that. Our views may be gone afterwards;
/// this returns the statements to run once they are back.
std::vector<std::string> widen_columns(const Database& database, const Layout& old, Reshaped& grown);

}  // namespace gmsync::sql
