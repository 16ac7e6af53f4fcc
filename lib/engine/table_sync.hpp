#pragma once

#include "engine/change_writer.hpp"
#include "engine/retry.hpp"
#include "engine/source_rows.hpp"
#include "ports/source.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// What the user asked of every table of a run.
struct TableOptions {
    bool full = false;
    bool repair = false;  ///< compares the warehouse's values too, and mends what is not as it was written
    bool accept_deletes = false;
    Effect effect = Effect::Write;
    Duration lock_wait = std::chrono::minutes(5);
    std::optional<WallTime> business_time;
};

/// Syncs one table: lock, snapshot, follow the schema, read, compare, commit; for a large first load, page after page.
/// Each is retried after `pauses`. If it throws, nothing of the last stays. It returns a failed result if it
/// committed, but held back a mass delete.
TableResult sync_table(Source& source, Warehouse& warehouse, const TableSpec& spec, const TableOptions& options,
                       const Workspace& workspace, const RetryPauses& pauses);

}  // namespace gmsync
