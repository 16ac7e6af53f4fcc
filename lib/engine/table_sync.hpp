#pragma once

#include "engine/change_writer.hpp"
#include "engine/retry.hpp"
#include "engine/source_rows.hpp"
#include "ports/source.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// A snapshot, and the place in the source's log at which it stands, if that is known.
struct PlacedSnapshot {
    std::unique_ptr<Snapshot> snapshot;
    std::optional<LogPlace> place;
};

/// What the user asked of every table of a run.
struct TableOptions {
    bool full = false;
    bool repair = false;  ///< compares the warehouse's values too, and mends what is not as it was written
    bool accept_deletes = false;
    Effect effect = Effect::Write;
    Duration lock_wait = std::chrono::minutes(5);
    std::optional<WallTime> business_time;
    /// If set, opens the table in place of the source, once its lock is held.
    std::function<PlacedSnapshot(const std::optional<TableState>& last)> open;
};

/// Syncs one table: lock, snapshot, follow the schema, read, compare, commit; for a large first load, page after page.
/// Each is retried after `pauses`. If it throws, nothing of the last stays. It returns a failed result if it
/// committed, but held back a mass delete.
TableResult sync_table(Source& source, Warehouse& warehouse, const TableSpec& spec, const TableOptions& options,
                       const Workspace& workspace, const RetryPauses& pauses);

/// For a run that committed nothing; also tells the topic if the table was surely dropped. Never throws: the
/// warehouse may be the very thing that failed, which the result already says.
void record_failed_run(Warehouse& warehouse, const TableResult& result, Instant time);

}  // namespace gmsync
