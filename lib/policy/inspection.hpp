#pragma once

#include "model/inspection.hpp"
#include "model/table_record.hpp"
#include "policy/table_choice.hpp"

namespace gmsync {

/// `record` is null for a table that the warehouse has never tried.
InspectedTable inspect_table(const ChosenTable& table, std::optional<Schema> schema, const TableRecord* record,
                             const Zone& zone, Instant now);

}  // namespace gmsync
