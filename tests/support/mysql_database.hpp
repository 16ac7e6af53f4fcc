#pragma once

#include "support/database.hpp"
#include "support/mysql_server.hpp"

namespace support {

/// Its session is in UTC+8, follows the server's moved clock, and is strict except that it allows zero dates.
class MysqlDatabase final : public Database {
public:
    /// A new empty database.
    explicit MysqlDatabase(MysqlServer& server = MysqlServer::shared());
    /// Another connection to one that exists.
    MysqlDatabase(MysqlServer& server, std::string name);

    Rows rows(const std::string& sql) override;
    [[nodiscard]] std::string url() const override { return url_for("tester", server_.port()); }
    [[nodiscard]] Engine engine() const override { return Engine::Mysql; }
    Strings tables() override;
    Strings columns(const std::string& table) override;
    void disconnect() override { connection_.reset(); }

    /// Makes an account with only SELECT, on these tables or (`*`) on all of this database's, and returns its name.
    std::string create_reader(const std::string& password, const Strings& tables = {"*"});
    /// `login` is `user` or `user:password`, as it stands in a URL.
    [[nodiscard]] std::string url_for(const std::string& login, Port port) const;
    [[nodiscard]] MysqlServer& server() const { return server_; }
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    MysqlServer& server_;
    std::string name_;
    std::optional<MysqlConnection> connection_;
    bool clock_moved_ = false;
};

/// A derived table for FROM, whose column `n` runs from `first` to `last`. MySQL 5.7 has no recursive queries.
std::string numbers(int first, int last);

}  // namespace support
