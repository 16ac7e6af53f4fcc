#pragma once

#include "model/table_state.hpp"
#include "warehouses/sql/columns.hpp"

namespace gmsync::sql {

struct IndexDefinition {
    std::string name;
    Part part;
    std::string create;
    std::string drop;

    bool operator==(const IndexDefinition&) const = default;
};

std::vector<IndexDefinition> indexes_of(const Layout& layout, const Dialect& dialect);
/// This one of a zipper's indexes finds its versions by `_gm_key`.
IndexDefinition hash_index(const Layout& layout, const Dialect& dialect);
/// Release 1.0.0 made this index in place of hash_index(). While it is there, the views are that release's too.
IndexDefinition format_1_index(const Layout& layout, const Dialect& dialect);
bool has_format_1_index(const Layout& layout, const CatalogListing& catalog, const Dialect& dialect);
/// Spells the day of `t`'s `_gm_created` or `start_time` so that its index serves.
std::string indexed_day(const std::string& column, const Dialect& dialect);
/// Spells `t`'s `_gm_seq` so that its index serves.
std::string indexed_seq(const Dialect& dialect);

/// These indexes find the changes since a seq, and the rows of an ExportPartition. Only a table that is exported pays
/// for them.
std::vector<IndexDefinition> export_indexes(const Layout& layout, const Dialect& dialect);

/// The live index finds a history table's live rows among its gone ones. It is made once those are a large part, so
/// that a first load need not pay for it.
bool needs_live_index(const TableState& state);
IndexDefinition live_index(const Layout& layout, const Dialect& dialect);

/// Lists the indexes that a table in this state should have, and the catalog lacks. Exports look after their own.
std::vector<IndexDefinition> missing_indexes(const TableState& state, const CatalogListing& catalog,
                                             const Dialect& dialect);
/// Gives the statements that make these, after dropping any that a renamed table has taken along with their names.
std::vector<std::string> recreate_indexes(std::span<const IndexDefinition> indexes, const Dialect& dialect);

}  // namespace gmsync::sql
