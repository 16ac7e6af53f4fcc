#pragma once

#include "model/dataset.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// See Feed::outdated().
std::set<Slice> outdated_slices(TableReader& table, const Dataset& dataset, const Census& held,
                                std::optional<std::int64_t> after_seq);

/// See Feed::has_rows().
bool part_has_rows(TableReader& table, Part part, std::int64_t count);

}  // namespace gmsync
