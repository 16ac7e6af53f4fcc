#pragma once

#include "db/postgres/connection.hpp"
#include "ports/source.hpp"

namespace gmsync::postgres {

inline constexpr std::string_view begin_snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

/// Of a connection on which that has run, and ends its transaction when it goes. Null if DDL has come between the
/// moment that the transaction shows and the table's lock; a later one may then do.
std::unique_ptr<Snapshot> take_snapshot(const std::shared_ptr<Connection>& connection, const std::string& table,
                                        SourceClock clock);

SourceClock read_clock(Connection& connection);

}  // namespace gmsync::postgres
