#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "support/folder.hpp"
#include "support/loopback.hpp"
#include "support/mysql_connection.hpp"
#include "support/process.hpp"

namespace support {

/// A throwaway MariaDB, or the MySQL whose `mysqld` $GMSYNC_TEST_MYSQLD names: in UTC+8, and without TLS unless the
/// options give a certificate. The account `tester` has every right and no password.
class MysqlServer {
public:
    explicit MysqlServer(Strings options = {});
    /// Started on first use, and kept until the process ends.
    static MysqlServer& shared();

    [[nodiscard]] Port port() const { return port_.number(); }
    /// Returns the new database's name.
    std::string create_database();
    /// Runs SQL as root.
    Rows administer(const std::string& sql);
    void restart();

    /// Sets what NOW() gives, to ordinary accounts and to MysqlDatabase, this far from the real time. While it is not
    /// zero, time stands still within an ordinary account's connection.
    void set_clock_offset(std::chrono::seconds offset);
    [[nodiscard]] std::chrono::seconds clock_offset() const { return clock_offset_; }
    /// The statement that puts a session on that clock.
    [[nodiscard]] std::string clock_statement() const;

private:
    [[nodiscard]] Strings storage_options() const;
    void initialise();
    void start();

    Strings options_;
    TempFolder folder_;
    ReservedPort port_;
    std::optional<Process> process_;
    std::optional<MysqlConnection> root_;
    std::chrono::seconds clock_offset_{0};
    int databases_ = 0;
};

/// Changes a global variable of a server for as long as it lives.
class GlobalSetting {
public:
    /// `value` is SQL.
    GlobalSetting(MysqlServer& server, std::string name, const std::string& value);
    ~GlobalSetting();
    GlobalSetting(const GlobalSetting&) = delete;
    GlobalSetting& operator=(const GlobalSetting&) = delete;

private:
    MysqlServer& server_;
    std::string name_;
};

}  // namespace support
