#pragma once

#include "support/database.hpp"
#include "support/postgres_server.hpp"

struct pg_conn;

namespace support {

/// Its session is in UTC+8, as the MySQL servers are.
class PostgresDatabase final : public Database {
public:
    /// A new empty database.
    explicit PostgresDatabase(PostgresServer& server = PostgresServer::shared());
    /// Another connection to one that exists.
    PostgresDatabase(PostgresServer& server, std::string name);

    Rows rows(const std::string& sql) override;
    [[nodiscard]] std::string url() const override { return url_for("tester", server_.port()); }
    [[nodiscard]] Engine engine() const override { return Engine::Postgres; }
    Strings tables() override;
    Strings columns(const std::string& table) override;
    void disconnect() override { connection_.reset(); }

    /// `login` is `user` or `user:password`, as it stands in a URL.
    [[nodiscard]] std::string url_for(const std::string& login, Port port) const;
    [[nodiscard]] PostgresServer& server() const { return server_; }
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    pg_conn* connection();

    PostgresServer& server_;
    std::string name_;
    std::shared_ptr<pg_conn> connection_;
};

}  // namespace support
