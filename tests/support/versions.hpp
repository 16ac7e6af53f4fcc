#pragma once

#include <string>
#include <vector>

#include "support/database.hpp"

namespace support {

/// A row of a zipper. Its times are `2026-03-01 08:00:00`, then any fraction, so that they compare as text.
struct Version {
    Cell value;
    std::string start;
    std::string end;
    std::string dp;
};

/// The versions in a table's zipper that meet `condition`, oldest first, each with its value of `column`.
std::vector<Version> versions_of(Database& warehouse, const std::string& table, const std::string& column,
                                 const std::string& condition);

}  // namespace support
