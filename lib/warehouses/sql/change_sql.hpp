#pragma once

#include <set>

#include "ports/warehouse.hpp"
#include "warehouses/sql/session.hpp"

// Changes are written to a temporary table a batch at a time, and carried out from there by these statements.
namespace gmsync::sql {

inline const std::string stage_name = "_gm_stage";

/// Returns the statements for the staged ops, in the order in which they must run. They leave out the marking of gone
/// history rows.
std::vector<std::string> apply_staged(const Database& database, const Layout& layout, const std::set<Op>& ops,
                                      CommitStamp stamp);

/// The caller runs `statement`, unless it is empty, and then `query`. Together they mark the staged history rows as
/// gone, and select them as `t`.
struct GoneMarking {
    std::string statement;
    std::string query;
};
std::optional<GoneMarking> mark_staged_gone(const Database& database, const Layout& layout, const std::set<Op>& ops,
                                            CommitStamp stamp, const std::string& select_list);
/// Gives a FROM clause and its condition, which has as `t` the versions that apply_staged() has closed, if any.
std::optional<std::string> versions_closed(const Database& database, const Layout& layout, const std::set<Op>& ops,
                                           CommitStamp stamp);
/// Gives each staged row a version, unless it has an open one.
std::string open_staged_versions(const Database& database, const Layout& layout, CommitStamp stamp);
std::string close_outdated_versions(const Database& database, const Layout& layout, WallTime boundary,
                                    CommitStamp stamp);

}  // namespace gmsync::sql
