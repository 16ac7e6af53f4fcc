#pragma once

#include <string>

#include "support/database.hpp"

namespace support {

/// The rules of every zipper that a master table's zipper breaks; nothing if it is sound. `key` is one column.
Strings broken_zipper_rules(Database& warehouse, const std::string& table, const std::string& key);

}  // namespace support
