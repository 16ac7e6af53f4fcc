#pragma once

#include <set>

#include "model/slice.hpp"
#include "warehouses/sql/link.hpp"

// What an export asks of a table; see TableReader.
namespace gmsync::sql {

/// A condition on the part's table as `t`, in the terms of export_indexes().
std::string in_portion(const Dialect& dialect, const Layout& layout, Part part, const Portion& portion);

Census take_census(const Database& database, const Layout& layout, Part part, const Portion& portion);
void scan_removed(Link& link, const std::string& table, std::int64_t after_seq, const std::function<void(RowId)>& sink);
std::set<WallTime> read_start_days(const Database& database, const Layout& layout,
                                   std::optional<std::int64_t> after_seq);

}  // namespace gmsync::sql
