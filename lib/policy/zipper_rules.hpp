#pragma once

#include "model/version.hpp"

namespace gmsync {

/// Whether its `dp`, `dt` and times agree with each other.
bool is_well_formed(const Version& version);

}  // namespace gmsync
