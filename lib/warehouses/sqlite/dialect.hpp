#pragma once

#include "warehouses/sql/link.hpp"

namespace gmsync::sqlite {

const sql::Dialect& dialect();

}  // namespace gmsync::sqlite
