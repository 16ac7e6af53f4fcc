#pragma once

#include "engine/change_writer.hpp"
#include "engine/table_run.hpp"

namespace gmsync {

/// Whether the table is new, or its unfinished load can go on where it stopped.
bool is_first_load(const TableRun& run);

/// Loads the table, or its next page, without comparing.
void load_first(TableRun& run, ChangeWriter& writer);

}  // namespace gmsync
