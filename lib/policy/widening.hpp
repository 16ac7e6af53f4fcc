#pragma once

#include "model/column_type.hpp"
#include "model/zone.hpp"

namespace gmsync {

/// The narrowest type that holds every value of both exactly.
ColumnType widen(ColumnType left, ColumnType right, const Zone& zone);

}  // namespace gmsync
