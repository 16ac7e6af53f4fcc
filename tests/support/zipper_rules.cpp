#include "support/zipper_rules.hpp"

#include <fmt/format.h>

#include <set>

namespace support {
namespace {

bool open_versions_equal_table(Database& warehouse, const std::string& table) {
    const std::set<std::string> zippers_own{"start_time", "end_time", "dp", "dt"};
    Strings in_table;
    Strings in_zipper;
    for (const std::string& column : warehouse.columns(table)) {
        if (column.starts_with("_gm_")) continue;
        in_table.push_back(warehouse.quoted(column));
        in_zipper.push_back(warehouse.quoted(zippers_own.contains(column) ? "src_" + column : column));
    }
    const Rows rows =
        warehouse.rows(fmt::format("SELECT {} FROM {}", fmt::join(in_table, ", "), warehouse.quoted(table)));
    const Rows open = warehouse.rows(fmt::format("SELECT {} FROM {} WHERE dp <> 'EXPIRED'", fmt::join(in_zipper, ", "),
                                                 warehouse.quoted(table + "_zip")));
    return std::multiset(rows.begin(), rows.end()) == std::multiset(open.begin(), open.end());
}

}  // namespace

Strings broken_zipper_rules(Database& warehouse, const std::string& table, const std::string& key) {
    const std::string zipper = warehouse.quoted(table + "_zip");
    Strings broken;
    const auto forbid = [&](const char* rule, const std::string& offenders) {
        if (warehouse.count(offenders) > 0) broken.emplace_back(rule);
    };
    forbid("a version ends after it starts", zipper + " WHERE end_time <= start_time");
    forbid("an active version lasts until 4712",
           zipper + " WHERE dp = 'ACTIVE' AND (end_time <> '4712-12-31' OR dt <> '4712-12-31')");
    forbid("an expired version is filed under the day that it ended",
           zipper + " WHERE dp = 'EXPIRED' AND (dt <> date(end_time) OR dt = '4712-12-31')");
    forbid("a key's versions do not overlap",
           fmt::format("(SELECT start_time, LAG(end_time) OVER (PARTITION BY {} ORDER BY start_time) AS previous_end "
                       "FROM {}) versions WHERE previous_end > start_time",
                       warehouse.quoted(key), zipper));
    if (!open_versions_equal_table(warehouse, table)) broken.emplace_back("the open versions are the table's rows");
    return broken;
}

}  // namespace support
