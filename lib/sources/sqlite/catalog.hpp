#pragma once

#include "db/sqlite/connection.hpp"
#include "model/schema.hpp"

namespace gmsync::sqlite {

std::vector<std::string> list_tables(Connection& connection);
/// A table that is not there has no columns. The count of its rows is exact.
Schema describe_table(Connection& connection, const std::string& table);

}  // namespace gmsync::sqlite
