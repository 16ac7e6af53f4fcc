#pragma once

#include "model/archive_operation.hpp"
#include "ports/table_snapshot.hpp"

namespace gmsync {

class RecordEditor;

/// Every row and version that one commit writes carries this stamp.
struct CommitStamp {
    std::int64_t seq = 0;
    Instant time;
};

/// Everything that a commit records in the system tables, in the same transaction as its rows.
struct Commit {
    TableState state;
    std::optional<TableResult> result;  ///< set by the commit that ends a run
    /// If this is set, the table's columns are recorded as a new SchemaVersion. The first version has no changes.
    std::optional<std::vector<std::string>> schema_changes;
    std::optional<Gap> gap;  ///< replaces a recorded one that has the same start
    std::optional<ArchiveLogEntry> archive_log_entry;
};

/// Writes what the source has changed. Each batch holds the layout's live columns.
class ChangeApplier {
public:
    virtual ~ChangeApplier() = default;

    /// Lists the names that archived tables have taken in the warehouse, so that a new table can avoid them.
    virtual std::vector<std::string> stored_names() = 0;
    /// Creates or grows the table, before any row is touched. It returns the layout with the types as they are stored.
    virtual Layout reshape(const Layout& wanted) = 0;
    /// Makes this table, which has no state yet, the heir of another: its records, and its system rows. It commits, and
    /// leaves the views and indexes to Integrity::remake_views_and_indexes().
    virtual void take_over_renamed(const Layout& earlier, const TableState& renamed) = 0;
    /// Returns the id to number new rows from. That is `last`, unless someone else has inserted rows with higher ids.
    virtual RowId last_taken_id(RowId last) = 0;
    /// Keeps just one of several rows, or versions, that have the same id, as after someone has copied one by hand.
    virtual void remove_duplicates() = 0;
    /// Inserts the rows of a first load by the bulk path. Only events may be written between this and the commit.
    virtual void append(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp) = 0;
    /// Applies the changes to the table and its zipper. One call may change each row only once. It reads back the rows
    /// that it has marked as gone and the versions that it has closed, and sums them as they are stored.
    virtual SealedRecords apply(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp) = 0;
    virtual void put_events(std::span<const Event> events) = 0;
};

/// Does the zipper's work that does not follow from a change to one row.
class ZipperWriter {
public:
    virtual ~ZipperWriter() = default;

    /// For each key that has versions, tells where they stood before commit `seq`.
    virtual std::map<Hash, LastVersion> last_versions(std::span<const Hash> keys, std::int64_t seq) = 0;
    /// Closes the open versions whose rows changed or went while the zipper was paused, and returns their number.
    virtual std::int64_t close_outdated_versions(WallTime boundary, CommitStamp stamp) = 0;
    /// Opens a version for each of these rows that has none open, and returns their number.
    virtual std::int64_t open_versions(std::span<const FirstVersion> versions, CommitStamp stamp) = 0;
    /// Returns how many versions it retired. It throws Fault::Usage for a condition that cannot be run.
    virtual std::int64_t retire_versions(const Retirement& which, CommitStamp stamp) = 0;
};

/// Writes one table under its lock. Nothing shows until commit(), and destroying it before that rolls back.
class TableTransaction : public TableSnapshot {
public:
    virtual ChangeApplier& changes() = 0;
    virtual ZipperWriter& zipper() = 0;
    /// Lint lets only the archive jobs and TableEditor include ports/record_editor.hpp, as it keeps no checksums.
    virtual RecordEditor& editor() = 0;

    /// Reports the values and types that could not be stored exactly.
    virtual std::vector<Warning> warnings() = 0;
    virtual void commit(const Commit& commit) = 0;
};

}  // namespace gmsync
