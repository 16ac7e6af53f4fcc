#pragma once

#include <map>
#include <set>

#include "model/table_state.hpp"

namespace gmsync {

/// Describes an archived table that cannot be used, as it lacks its rows, its zipper, a column or its state.
struct BrokenTable {
    std::string name;  ///< in the warehouse
    Message cause;
};

/// Compares what the system tables say that the warehouse holds with what its catalog shows. Maps go by source table.
struct Inventory {
    std::vector<TableState> states;  ///< all that can be read, also those of broken tables
    std::map<std::string, BrokenTable> broken;
    /// These views and indexes are missing, and can be made again without loss.
    std::map<std::string, std::vector<std::string>> missing_derived;
    /// These tables' views and indexes are still as release 1.0.0 made them, which is right but slower.
    std::set<std::string> outdated;
    /// These system tables are missing, or lack a column. They read as empty.
    std::vector<std::string> missing_system_tables;
    /// This is true also if only an index of a system table is missing, or a row of `_gm_meta`.
    bool needs_system_objects = false;
};

}  // namespace gmsync
