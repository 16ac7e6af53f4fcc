#include "support/mysql_database.hpp"

#include <fmt/core.h>

namespace support {

MysqlDatabase::MysqlDatabase(MysqlServer& server) : MysqlDatabase(server, server.create_database()) {}

MysqlDatabase::MysqlDatabase(MysqlServer& server, std::string name) : server_(server), name_(std::move(name)) {}

Rows MysqlDatabase::rows(const std::string& sql) {
    if (!connection_) {
        connection_.emplace(server_.port(), "tester", "", name_);
        connection_->rows("SET time_zone = '+08:00', sql_mode = 'STRICT_ALL_TABLES', lock_wait_timeout = 60");
    }
    clock_moved_ = clock_moved_ || server_.clock_offset().count() != 0;
    if (clock_moved_) connection_->rows(server_.clock_statement());
    return connection_->rows(sql);
}

Strings MysqlDatabase::tables() {
    return list(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() "
        "AND table_type = 'BASE TABLE' ORDER BY CAST(table_name AS BINARY)");
}

Strings MysqlDatabase::columns(const std::string& table) {
    return list("SHOW COLUMNS FROM " + quoted(table));
}

std::string MysqlDatabase::create_reader(const std::string& password, const Strings& tables) {
    static int readers = 0;
    std::string user = fmt::format("reader{}", ++readers);
    run(fmt::format("CREATE USER {}@'127.0.0.1' IDENTIFIED BY {}", user, literal(password)));
    for (const auto& table : tables) run(fmt::format("GRANT SELECT ON {}.{} TO {}@'127.0.0.1'", name_, table, user));
    return user;
}

std::string MysqlDatabase::url_for(const std::string& login, Port port) const {
    return fmt::format("mysql://{}@127.0.0.1:{}/{}", login, port, name_);
}

std::string numbers(int first, int last) {
    std::string digits = "SELECT 0 AS d";
    for (int digit = 1; digit < 10; ++digit) digits += fmt::format(" UNION ALL SELECT {}", digit);
    std::string sum = fmt::format("{} + d1.d", first);
    std::string places = fmt::format("({}) d1", digits);
    for (int place = 10; place <= last - first; place *= 10) {
        sum += fmt::format(" + {0} * d{0}.d", place);
        places += fmt::format(", ({}) d{}", digits, place);
    }
    return fmt::format("(SELECT {0} AS n FROM {1} WHERE {0} <= {2}) numbers", sum, places, last);
}

}  // namespace support
