#pragma once

#include "engine/change_writer.hpp"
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

/// One attempt at one table: lock, snapshot, follow the schema, read, compare, commit. If it throws, nothing of it
/// stays. It returns a failed result if it committed, but held back a mass delete.
TableResult sync_table(Source& source, Warehouse& warehouse, const TableSpec& spec, const TableOptions& options,
                       const Workspace& workspace);

}  // namespace gmsync
