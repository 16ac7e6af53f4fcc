#pragma once

#include "db/sqlite/connection.hpp"

namespace gmsync::sqlite {

/// Gives a column another type and converts its values, in the open transaction. SQLite has no statement for this,
/// and rebuilding the table would lose the indexes and triggers that others have put on it.
void change_column_type(Connection& connection, const std::string& table, const std::string& column, ColumnType from,
                        ColumnType to, const Zone& zone);

}  // namespace gmsync::sqlite
