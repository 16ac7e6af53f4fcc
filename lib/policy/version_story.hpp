#pragma once

#include <span>

#include "model/version.hpp"

// What one key's versions, in order of time, say happened to it. The results point into those versions.
namespace gmsync {

/// An entry for each version.
std::vector<StoryEntry> story_of(const Layout& layout, std::span<const Version> versions);

/// Of versions that are in force either at `from` or at a later time. A row that changed and changed back is the same.
std::vector<RowDifference> net_differences(const Layout& layout, std::span<const Version> versions, WallTime from);

}  // namespace gmsync
