#pragma once

#include "engine/upkeep.hpp"
#include "ports/source.hpp"

namespace gmsync {

/// Adds to history tables, as gone, the rows of a backup that neither they nor the source have. Each table is one
/// commit.
std::vector<UpkeepResult> backfill_archive(const UpkeepJob& job, std::span<const TableSpec> descriptors, Source& backup,
                                           Source& source);

}  // namespace gmsync
