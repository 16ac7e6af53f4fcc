#include "support/versions.hpp"

#include <fmt/core.h>

namespace support {
namespace {

/// SQLite's zippers leave out the parts of a time that are zero.
std::string written_in_full(const Cell& cell) {
    const std::string zero = "0000-00-00 00:00:00";
    const std::string time = cell.value_or("");
    return time.size() < zero.size() ? time + zero.substr(time.size()) : time;
}

}  // namespace

std::vector<Version> versions_of(Database& warehouse, const std::string& table, const std::string& column,
                                 const std::string& condition) {
    std::vector<Version> versions;
    for (const Row& row : warehouse.rows(fmt::format("SELECT {}, start_time, end_time, dp FROM {} WHERE {} ORDER BY 2",
                                                     column, warehouse.quoted(table + "_zip"), condition))) {
        versions.push_back({row[0], written_in_full(row[1]), written_in_full(row[2]), row[3].value_or("")});
    }
    return versions;
}

}  // namespace support
