#pragma once

#include "model/inspection.hpp"

namespace gmsync {

enum class Detail { Tables, Columns };

std::string inspect_text(const Inspection& inspection, Detail detail);
std::string inspect_json(const Inspection& inspection, Detail detail);

std::string databases_text(const std::vector<std::string>& names);
std::string databases_json(const std::vector<std::string>& names);

}  // namespace gmsync
