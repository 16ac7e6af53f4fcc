#pragma once

#include "model/version.hpp"
#include "ports/warehouse.hpp"
#include "warehouses/sql/session.hpp"

// These query and retire a zipper's versions, within whatever transaction is open.
namespace gmsync::sql {

void scan_versions(const Database& database, const Layout& layout, const VersionFilter& filter,
                   const VersionSink& sink);
/// `from_sql` is a FROM clause that has the zipper as `t`, and all that follows it.
void scan_versions(const Database& database, const Layout& layout, const std::string& from_sql,
                   std::span<const ColumnId> columns, const VersionSink& sink);
std::map<Hash, LastVersion> read_last_versions(const Database& database, const Layout& layout,
                                               std::span<const Hash> keys, std::int64_t seq);
std::int64_t retire_versions(const Database& database, const Layout& layout, const Retirement& which,
                             CommitStamp stamp);

}  // namespace gmsync::sql
