#pragma once

#include "engine/source_rows.hpp"
#include "model/verification.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// Compares the values of one table on both sides, in flat memory. It only reads, and waits for no run.
Verification verify_table(Source& source, Warehouse& warehouse, const TableSpec& spec, const Workspace& workspace);

}  // namespace gmsync
