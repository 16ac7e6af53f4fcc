#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "support/database.hpp"
#include "support/loopback.hpp"

struct st_mysql;

namespace support {

/// One session in utf8mb4, whose results are text.
class MysqlConnection {
public:
    /// As root. Gives nothing while the server is not listening yet.
    static std::optional<MysqlConnection> through_socket(const std::filesystem::path& socket);
    MysqlConnection(Port port, const std::string& user, const std::string& password, const std::string& database);

    /// Runs one statement or several, and gives the rows of the last.
    Rows rows(const std::string& sql);

private:
    MysqlConnection();

    std::shared_ptr<st_mysql> handle_;
};

}  // namespace support
