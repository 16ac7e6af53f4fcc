#include "support/mysql_connection.hpp"

#include <fmt/core.h>
#include <mysql.h>

#include <stdexcept>

namespace support {
namespace {

Rows rows_of(MYSQL_RES* result) {
    Rows rows;
    while (char* const* values = mysql_fetch_row(result)) {
        const unsigned long* sizes = mysql_fetch_lengths(result);
        Row& row = rows.emplace_back(mysql_num_fields(result));
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (values[i] != nullptr) row[i].emplace(values[i], sizes[i]);
        }
    }
    return rows;
}

}  // namespace

MysqlConnection::MysqlConnection() : handle_(mysql_init(nullptr), mysql_close) {
    mysql_options(handle_.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
    const unsigned int patience_seconds = 120;
    mysql_options(handle_.get(), MYSQL_OPT_READ_TIMEOUT, &patience_seconds);
}

MysqlConnection::MysqlConnection(Port port, const std::string& user, const std::string& password,
                                 const std::string& database)
    : MysqlConnection() {
    if (mysql_real_connect(handle_.get(), "127.0.0.1", user.c_str(), password.c_str(), database.c_str(), port, nullptr,
                           CLIENT_MULTI_STATEMENTS) == nullptr) {
        throw std::runtime_error(fmt::format("MySQL: {}", mysql_error(handle_.get())));
    }
}

std::optional<MysqlConnection> MysqlConnection::through_socket(const std::filesystem::path& socket) {
    MysqlConnection connection;
    const unsigned int protocol = MYSQL_PROTOCOL_SOCKET;
    mysql_options(connection.handle_.get(), MYSQL_OPT_PROTOCOL, &protocol);
    if (mysql_real_connect(connection.handle_.get(), "localhost", "root", "", nullptr, 0, socket.c_str(),
                           CLIENT_MULTI_STATEMENTS) == nullptr) {
        return std::nullopt;
    }
    return connection;
}

Rows MysqlConnection::rows(const std::string& sql) {
    MYSQL* handle = handle_.get();
    const auto failure = [&] {
        return std::runtime_error(
            fmt::format("MySQL {}: {}\nin: {:.500}", mysql_errno(handle), mysql_error(handle), sql));
    };
    if (mysql_real_query(handle, sql.data(), sql.size()) != 0) throw failure();
    while (true) {
        const std::shared_ptr<MYSQL_RES> result(mysql_store_result(handle), mysql_free_result);
        if (mysql_errno(handle) != 0) throw failure();
        if (mysql_more_results(handle) == 0) return result ? rows_of(result.get()) : Rows{};
        if (mysql_next_result(handle) != 0) throw failure();
    }
}

}  // namespace support
