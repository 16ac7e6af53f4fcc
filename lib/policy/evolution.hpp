#pragma once

#include <span>

#include "model/table_state.hpp"
#include "policy/fingerprint.hpp"
#include "policy/pairing.hpp"
#include "policy/roles.hpp"

namespace gmsync {

/// Says what a table has to look like after a change of the source's columns, or of its descriptor.
struct Evolution {
    Layout layout;
    /// Each is `new_column:NAME:TYPE`, `drop_column:NAME` or `change_column:NAME:TYPE`. A new table has none.
    std::vector<std::string> changes;
    std::vector<Message> changes_in_words;
    std::vector<Warning> warnings;
    /// This is set if the stored fingerprints cannot be compared with new ones. Both sides are then compared over the
    /// columns that they share.
    std::optional<FingerprintSpec> shared_spec;
    /// This is true if the stored fingerprints cover exactly the compared columns, as when columns were only added.
    bool stored_fingerprints_apply = true;
    Identity identity = Identity::Key;  ///< how rows are told apart in this run
    /// A dropped column is back, so even rows where it is NULL have to be filled.
    bool column_returned = false;
    /// Holds the masks that the stored rows have, for each column that gets others now.
    std::map<ColumnId, ColumnMasks> former_masks;
    /// Maps a column to its earlier self, if the archive took the two for different ones before it was told.
    std::map<ColumnId, ColumnId> split_columns;
    std::vector<Message> likely_renames;
};

Evolution first_layout(const TableSpec& spec, const Schema& schema, const Roles& roles,
                       std::span<const std::string> taken_names, const NameRules& rules);

/// The warehouse only grows: no column is ever removed or narrowed. This throws if the change could lose rows.
Evolution evolve(const TableState& last, const TableSpec& spec, const Schema& schema, const Roles& roles,
                 const NameRules& rules, const Zone& zone);

}  // namespace gmsync
