#pragma once

#include "model/inspection.hpp"

namespace gmsync {

enum class Detail { Tables, Columns };

std::string inspect_text(const Inspection& inspection, Detail detail);
std::string inspect_json(const Inspection& inspection, Detail detail);

}  // namespace gmsync
