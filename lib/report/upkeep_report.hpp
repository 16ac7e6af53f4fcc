#pragma once

#include <span>

#include "model/upkeep.hpp"

namespace gmsync {

struct UpkeepReport {
    Upkeep action = Upkeep::Check;
    std::span<const UpkeepResult> tables;
    Effect effect = Effect::Write;
    std::string destination;           ///< copy
    std::vector<std::string> readers;  ///< erase: those that have been handed rows
};

std::string upkeep_text(const UpkeepReport& report);
std::string upkeep_json(const UpkeepReport& report);

}  // namespace gmsync
