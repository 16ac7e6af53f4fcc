#pragma once

#include "model/inspection.hpp"
#include "model/table_state.hpp"

// These rules say what a descriptor allows of each column. A renamed column goes by both of its names.
namespace gmsync {

bool is_excluded(const TableSpec& spec, const std::string& column);
/// Tells whether `columns` lets it in, or the descriptor names it as a key or a time column.
bool is_listed(const TableSpec& spec, const std::string& column);
ColumnMasks masks_of(const TableSpec& spec, const std::string& column, ColumnType type);
bool has_hash(const ColumnMasks& masks);

/// Says when the change of a column opens a version.
enum class Versioning {
    Always,
    Alone,  ///< a cursor or watched column opens one, unless an unversioned column changed with it
    Never,
};
/// Returns one for each of Layout::live_columns().
std::vector<Versioning> versioning_of(const TableSpec& spec, const Layout& layout);

/// Returns the schema with its masks and its filter. It throws if the filter cannot be applied.
Schema with_policy(Schema schema, const TableSpec& spec);
/// Throws if the table has lost a column that it was filtered by, unless the descriptor no longer asks for that.
void require_same_filter(const Layout& layout, const TableSpec& spec, const Schema& schema);

/// Throws if a masked column is missing from a source, and one that is new and unmasked may be it under another name.
void require_no_unmasked_successor(const Layout& layout, const TableSpec& spec, const Schema& schema,
                                   std::span<const SourceColumn* const> read);
/// Tells of each mask and filter that a table loses in going from one layout to the next.
std::vector<Message> lifted_policy(const Layout& old, const Layout& next);
/// Lists the limits on what is stored that `earlier` sets, and `spec` lacks.
std::vector<Message> missing_limits(const TableSpec& spec, const TableSpec& earlier);

/// Finds the patterns of the table's own file that match none of its columns.
std::vector<Message> unmatched_patterns(const TableSpec& spec, const Schema& schema);
/// Lists the settings that apply to a column.
std::vector<AppliedSetting> settings_of(const TableSpec& spec, const SourceColumn& column, bool is_read);

/// Finds a live column whose masks are not those of today's descriptor, and returns null if there is none.
const Column* column_with_other_masks(const TableSpec& spec, const Layout& layout);
/// Tells whether today's descriptor leaves out a column that the table has stored.
bool is_left_out(const TableSpec& spec, const TableState& state, ColumnId id);
/// Names the columns that may hold more than today's descriptor allows.
std::vector<std::string> columns_beyond_policy(const TableSpec& spec, const TableState& state);

}  // namespace gmsync
