#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "model/row_batch.hpp"
#include "model/table_record.hpp"
#include "model/version.hpp"

namespace gmsync {

/// Rows of the warehouse with their canonical values, one for one.
using HeldRowSink = std::function<void(const RowBatch& values, std::span<const Held> rows)>;
using VersionSink = std::function<void(Version&&)>;

/// One table of the warehouse, as one transaction sees it. No sink may call back into it.
class TableReader {
public:
    virtual ~TableReader() = default;

    /// As last committed; none for a table that was never synced.
    [[nodiscard]] virtual const std::optional<TableState>& state() const = 0;
    /// Every live row, in no order.
    virtual void scan_prints(const std::function<void(const Held&)>& sink) = 0;
    virtual void scan_rows(Presence presence, std::span<const ColumnId> columns, const HeldRowSink& sink) = 0;
    /// The rows held under any of these keys, in no order.
    virtual std::vector<Held> lookup(Presence presence, std::span<const Hash> keys) = 0;
    /// All gone rows, or those whose keys share their first half with one of these.
    virtual void scan_gone(std::span<const Hash> keys, const std::function<void(const GoneRow&)>& sink) = 0;

    virtual void scan_versions(const VersionFilter& filter, const VersionSink& sink) = 0;
    /// The runs that raised the table's seq, oldest first.
    virtual std::vector<RunPair> changing_runs() = 0;
};

/// What all the writes of one commit are stamped with.
struct CommitStamp {
    std::int64_t seq = 0;
    Instant time;
};

/// What is recorded beside a run's rows.
struct Commit {
    TableState state;
    std::optional<TableResult> result;  ///< none for a commit that is not the end of a run
    std::vector<std::string> schema_changes;
    std::optional<Gap> gap;
};

/// One table's share of a run, and its lock. Nothing shows until commit(); destroying it first undoes everything.
/// Batches hold the layout's live columns.
class Load : public TableReader {
public:
    /// The warehouse's names of all the tables that it holds.
    virtual std::vector<std::string> stored_names() = 0;
    /// A row id to number new rows from: `last`, unless someone else has since put in rows that would be in the way.
    virtual RowId last_taken_id(RowId last) = 0;
    /// Leaves one row of those that someone has copied, id and all.
    virtual void remove_doubles() = 0;
    /// Creates the table, or grows it, to this layout, before any row is touched. Returns the layout with the types
    /// in which the columns are really stored.
    virtual Layout reshape(const Layout& wanted) = 0;
    /// The bulk path, for a table that is new or still loading: inserts only, and nothing else may be called until
    /// commit.
    virtual void append(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp) = 0;
    /// At most one change for each row.
    virtual void apply(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp) = 0;

    /// For those of the keys that have versions: their last start or end, as it stood before commit `seq`.
    virtual std::map<Hash, WallTime> last_boundaries(std::span<const Hash> keys, std::int64_t seq) = 0;
    /// Closes the open versions whose rows changed or went while the zipper was paused. Returns how many.
    virtual std::int64_t close_outdated_versions(WallTime boundary, CommitStamp stamp) = 0;
    /// Passes over the rows that have an open version. Returns how many it opened.
    virtual std::int64_t open_versions(std::span<const FirstVersion> versions, CommitStamp stamp) = 0;
    /// Returns how many. Throws Fault::Usage for a condition that cannot be run.
    virtual std::int64_t retire_versions(const Retirement& which, CommitStamp stamp) = 0;

    /// Of values and types that could not be stored as they should.
    virtual std::vector<Warning> warnings() = 0;
    virtual void commit(const Commit& commit) = 0;
};

/// One connection to the warehouse. It serves one Load or TableReader at a time, and after a Fault::Transient it
/// connects again by itself. Nothing is created before bind().
class Warehouse {
public:
    virtual ~Warehouse() = default;

    [[nodiscard]] virtual std::string address() const = 0;
    [[nodiscard]] virtual NameRules name_rules() const = 0;
    /// Whether loads of different tables can be open at once.
    [[nodiscard]] virtual bool allows_parallel_loads() const = 0;

    /// None if there is no warehouse here yet. Refuses one of a newer format.
    virtual std::optional<Binding> binding() = 0;
    /// Creates the warehouse, unless another run has just done so. Returns the binding that holds.
    virtual Binding bind(const Binding& wanted, Duration lock_wait) = 0;
    virtual void rebind(const std::string& source, Duration lock_wait) = 0;

    virtual std::vector<TableState> tables() = 0;
    /// Of every table that a run has tried, from one snapshot.
    virtual std::vector<TableRecord> records() = 0;
    /// Throws Fault::Locked if another run holds the table for longer than `lock_wait`.
    virtual std::unique_ptr<Load> begin(const std::string& table, Duration lock_wait) = 0;
    /// Neither waits for a load nor holds one up.
    virtual std::unique_ptr<TableReader> read(const std::string& table) = 0;
    /// Records a run that committed nothing.
    virtual void record_failure(const TableResult& result, Instant time) = 0;
};

using WarehouseFactory = std::function<std::unique_ptr<Warehouse>()>;

}  // namespace gmsync
