#pragma once

#include <span>

#include "model/verification.hpp"

namespace gmsync {

std::string verify_text(std::span<const Verification> tables);
std::string verify_json(std::span<const Verification> tables);

}  // namespace gmsync
