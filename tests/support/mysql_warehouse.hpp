#pragma once

#include "support/mysql_database.hpp"

namespace support {

/// A new empty database, in a session that reads standard SQL's quotes and `||`, so that a test can ask every
/// warehouse the same. Like PostgreSQL, it leaves out the zeros at the end of a time with microseconds.
class MysqlWarehouse final : public Database {
public:
    explicit MysqlWarehouse(MysqlServer& server = MysqlServer::shared()) : plain_(server) {}

    Rows rows(const std::string& sql) override;
    [[nodiscard]] std::string url() const override { return plain_.url(); }
    [[nodiscard]] Engine engine() const override { return Engine::MysqlWarehouse; }
    Strings tables() override { return plain_.tables(); }
    Strings columns(const std::string& table) override;
    void disconnect() override;

    /// For its name, its server and its other URLs.
    [[nodiscard]] const MysqlDatabase& plain() const { return plain_; }

private:
    MysqlDatabase plain_;
    bool is_standard_ = false;
};

}  // namespace support
