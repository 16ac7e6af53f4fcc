#pragma once

#include "model/dataset.hpp"

namespace gmsync {

/// All that a table can have at a destination, the daily ones too. `name` is the table's there.
std::vector<Dataset> datasets_of(const Layout& layout, const std::string& name, const SinkLimits& limits);

/// Whose rows a dataset shows.
Part part_behind(const Dataset& dataset, const Layout& layout);

}  // namespace gmsync
