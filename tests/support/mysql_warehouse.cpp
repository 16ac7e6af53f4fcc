#include "support/mysql_warehouse.hpp"

#include <utility>

namespace support {
namespace {

void shorten_time(std::string& text) {
    constexpr std::size_t point = 19;
    if (text.size() != point + 7 || text[4] != '-' || text[point - 3] != ':' || text[point] != '.') return;
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
}

}  // namespace

Rows MysqlWarehouse::rows(const std::string& sql) {
    if (!std::exchange(is_standard_, true)) {
        plain_.run("SET sql_mode = 'STRICT_ALL_TABLES,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,PIPES_AS_CONCAT'");
    }
    Rows all = plain_.rows(sql);
    for (Row& row : all) {
        for (Cell& cell : row) {
            if (cell) shorten_time(*cell);
        }
    }
    return all;
}

Strings MysqlWarehouse::columns(const std::string& table) {
    return list("SELECT column_name FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = " +
                literal(table) + " AND extra NOT LIKE '%INVISIBLE%' ORDER BY ordinal_position");
}

void MysqlWarehouse::disconnect() {
    plain_.disconnect();
    is_standard_ = false;
}

}  // namespace support
