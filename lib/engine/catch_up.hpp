#pragma once

#include "engine/change_writer.hpp"
#include "engine/table_run.hpp"

namespace gmsync {

/// Compares a table that the warehouse holds with its source, as much of it as is needed, and writes what differs.
void catch_up(TableRun& run, ChangeWriter& writer);

}  // namespace gmsync
