#pragma once

#include "sources/odbc/dialect.hpp"

namespace gmsync::odbc {

std::unique_ptr<Dialect> mysql_dialect(Connection& connection);

}  // namespace gmsync::odbc
