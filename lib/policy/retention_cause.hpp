#pragma once

#include <span>

#include "model/retention.hpp"

namespace gmsync {

/// `site` has every history table, whichever were chosen; `table` may be among them.
Diagnosis diagnose(const Holding& table, std::span<const Holding> site, WallTime now);

/// Whether the table's own pauses could explain that its rows span less than `expected`.
bool is_quiet(const Extent& extent, Duration expected, WallTime now);

}  // namespace gmsync
