#pragma once

#include <set>

#include "ports/warehouse.hpp"
#include "warehouses/sql/link.hpp"

// Changes are written to a temporary table a batch at a time, and carried out from there by these statements.
namespace gmsync::sql {

inline const std::string stage = "_gm_stage";

/// The live columns, `_gm_raw`, row_fields(), and then the op, the held key, the gone reason, and the boundary and
/// id of the version.
std::vector<Field> stage_fields(const Layout& layout);
TemporaryTable stage_table(const Layout& layout, const Dialect& dialect);

/// `ops` are those that are staged.
std::vector<std::string> apply_staged(const Database& database, const Layout& layout, const std::set<Op>& ops,
                                      CommitStamp stamp);
/// Gives each staged row a version, unless it has an open one.
std::string open_staged_versions(const Database& database, const Layout& layout, CommitStamp stamp);
std::string close_outdated_versions(const Database& database, const Layout& layout, WallTime boundary,
                                    CommitStamp stamp);

}  // namespace gmsync::sql
