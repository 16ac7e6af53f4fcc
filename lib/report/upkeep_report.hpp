#pragma once

#include <set>
#include <span>

#include "model/upkeep.hpp"

namespace gmsync {

struct UpkeepReport {
    Upkeep action = Upkeep::Check;
    std::span<const UpkeepResult> tables;
    Effect effect = Effect::Write;
    std::string destination;        ///< copy
    Duration older_than{0};         ///< prune
    std::set<std::string> readers;  ///< erase: those that have been handed events
    std::set<std::string> mirrors;  ///< erase: those that an export brings up to date
};

std::string upkeep_text(const UpkeepReport& report);
std::string upkeep_json(const UpkeepReport& report);

}  // namespace gmsync
