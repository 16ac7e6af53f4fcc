#pragma once

#include "model/run_result.hpp"

namespace gmsync {

struct RetireReport {
    std::string table;
    Effect effect = Effect::Write;
    std::int64_t versions = 0;
};

std::string retire_text(const RetireReport& report);
std::string retire_json(const RetireReport& report);

}  // namespace gmsync
