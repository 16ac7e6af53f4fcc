#pragma once

#include <set>
#include <span>

#include "model/archive_operation.hpp"
#include "model/zone.hpp"

namespace gmsync {

struct ArchiveReport {
    ArchiveOperation action = ArchiveOperation::Check;
    std::span<const ArchiveResult> tables;
    Effect effect = Effect::Write;
    std::string destination;  ///< is set by `copy` and `backup`
    std::vector<std::string> removed_backups;
    std::vector<LoggedOperation> recoveries;  ///< is set by `check`, with the zone to show them in
    Zone zone;
    Duration older_than{0};         ///< is set by `prune`
    bool is_by_policy = false;      ///< is set by `erase`
    std::set<std::string> readers;  ///< were sent events, which `erase` cannot take back
    std::set<std::string> mirrors;  ///< are the destinations that get the masked values with their next export
};

std::string archive_text(const ArchiveReport& report);
std::string archive_json(const ArchiveReport& report);

}  // namespace gmsync
