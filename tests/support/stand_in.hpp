#pragma once

#include <string>
#include <vector>

#include "support/mysql_database.hpp"

namespace support {

/// A table of our stand-in for a Guandata site. Only its name and time columns are Guandata's; the rest is invented.
/// Every table also has `serial`, which numbers its rows, and `title`, so that a test can treat them alike.
struct StandInTable {
    std::string name;
    std::string columns;  ///< as in CREATE TABLE
    std::string values;   ///< for those columns, in terms of the row's number `n`, its `id` and its time `t`
    std::string stamp;    ///< the time column that moves when a row changes, if any
};

/// The 17 master and relation tables.
const std::vector<StandInTable>& stand_in_masters();
const std::vector<StandInTable>& stand_in_histories();

inline constexpr int stand_in_rows = 40;

/// Makes all 25 tables. In each, row `n` is `n` days old.
void create_stand_in(MysqlDatabase& source);
/// Adds rows `first` to `last`; `time` is SQL, and may use `n`.
void add_rows(MysqlDatabase& source, const StandInTable& table, int first, int last, const std::string& time);

}  // namespace support
