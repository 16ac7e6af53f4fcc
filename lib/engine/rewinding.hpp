#pragma once

#include "engine/table_sync.hpp"
#include "ports/change_log.hpp"

namespace gmsync {

/// A table's columns as a log is to deliver them: those that `spec` does not exclude, in the source's order.
WatchedTable watch_of(const Schema& schema, const TableSpec& spec);

/// Opens a table as it was at a position of its log. No snapshot can be taken at a chosen position, so this takes one
/// now, reads the log up to there, and undoes what it finds. The log then replays those changes one by one.
///
/// Where the log cannot be undone (it has DDL, or too many rows), the result stands at a later position than `wanted`.
PlacedSnapshot open_rewound(Source& source, ChangeLog& log, const TableSpec& spec, LogPosition wanted,
                            const Workspace& workspace);

}  // namespace gmsync
