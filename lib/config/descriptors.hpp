#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/table_spec.hpp"

namespace gmsync {

/// The built-in descriptors, overridden and extended by the site's files, in order of name. Throws Fault::Usage.
std::vector<TableSpec> load_descriptors(const std::optional<std::filesystem::path>& tables_dir);

/// The text of a descriptor file that reads back as `spec`, without the keys that are at their defaults.
std::string format_descriptor(const TableSpec& spec);

}  // namespace gmsync
