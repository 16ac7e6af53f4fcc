#pragma once

#include <string>

#include "support/mysql_database.hpp"

namespace support {

/// Compares every value of a source table with the warehouse's live rows, by what it means under the source's type,
/// taking the original from `_gm_raw` where there is one. Says what differs, in a few lines; nothing if they agree.
Strings differences(MysqlDatabase& source, Database& warehouse, const std::string& table,
                    const Strings& ignored_columns = {});

}  // namespace support
