#pragma once

#include "engine/partitions.hpp"
#include "engine/row_spool.hpp"
#include "engine/source_rows.hpp"
#include "policy/backfilling.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// Finds the rows of a backup that neither the archive nor the source has, or that only another backup gave, and
/// then hands them out. It writes nothing.
class BackupComparison {
public:
    /// A row of a batch of the backup, and the backfilled row that it is, if any.
    struct Find {
        std::size_t row;
        Address held;
    };
    struct Totals {
        Backup backup;
        std::int64_t read = 0;
        std::int64_t pruned = 0;  ///< left out, as they are from before the archive's horizon
        /// The backup has the rows from its floor, if it has dated ones, to the newest.
        std::optional<WallTime> floor;
        WallTime newest;
    };

    /// The layout in `state` has all the backup's columns.
    BackupComparison(const TableState& state, Instant taken_at, const Workspace& workspace);

    /// `source` is null if it has lost the whole table.
    Totals compare(Snapshot& backup, Snapshot* source, TableReader& archive, const TableSpec& spec);
    /// Once only. Batches hold the backup's columns, and finds are in their order.
    void for_each_batch(const std::function<void(const RowBatch&, std::span<const Find>)>& sink);

private:
    void sight(const Sighting& sighting) { sightings_.add(partition_of(sighting.print.key), sighting); }
    void sight_source(const SourceRows& source, const Recipe& recipe);
    void sight_backup(const SourceRows& backup, const Recipe& recipe);
    void sight_archive(TableReader& archive, const Recipe& recipe);
    void decide(Identity identity);

    const TableState& state_;
    const Workspace& workspace_;
    Totals totals_;
    Partitions<Sighting> sightings_;
    Partitions<Find> finds_;  ///< by batch
    RowSpool spool_;
};

}  // namespace gmsync
