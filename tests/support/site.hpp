#pragma once

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <chrono>
#include <map>
#include <memory>
#include <string>

#include "support/installation.hpp"
#include "support/mysql_database.hpp"
#include "support/report.hpp"

namespace support {

using namespace std::chrono_literals;
using Catch::Matchers::Contains;
using std::chrono::days;

/// The rows of tables, by name.
using Snapshot = std::map<std::string, Rows>;

/// Runs the calling test once for each kind of warehouse, or for those that $GMSYNC_TEST_WAREHOUSE lists.
Engine each_warehouse();

/// The fixture of the scenarios: an empty source that gmsync may only read, and an empty warehouse, both named in
/// its environment. A test runs once with each kind of warehouse.
class Site : public Installation {
public:
    static constexpr const char* reader_password = "reader-secret";

    explicit Site(MysqlServer& server = MysqlServer::shared());
    /// Runs once, with this warehouse.
    explicit Site(Engine warehouse_engine, MysqlServer& server = MysqlServer::shared());
    Site(std::unique_ptr<Database> empty_warehouse, MysqlServer& server);
    ~Site();
    Site(const Site&) = delete;
    Site& operator=(const Site&) = delete;

    /// `sync --json`, however it ends.
    [[nodiscard]] Report try_sync(const Strings& arguments = {}) const;
    /// The same, but any exit code other than 0 ends the test.
    Report sync(const Strings& arguments = {}) const;
    /// The same, for one table.
    TableResult sync_table(const std::string& table, const Strings& arguments = {}) const;

    /// The warehouse's live rows hold exactly the source's values.
    void expect_mirror(const std::string& table, const Strings& ignored_columns = {});
    /// Another run reports no change, and leaves every column of the table and its zipper as it is.
    void expect_idle(const std::string& table, const Strings& arguments = {});
    void expect_sound_zipper(const std::string& table, const std::string& key = "id");

    /// Moves the source's clock, for gmsync and for `source` alike. If that takes it days ahead, the clock of gmsync's
    /// host goes along, or gmsync would rightly refuse it.
    void pass(std::chrono::seconds time);
    /// Sets the clock of the runs that start from now on this far from the real time.
    void set_host_clock(std::chrono::seconds offset);
    /// The source's clock, as `2026-03-01 08:00:00`, or as it will be after `ahead`.
    std::string now(std::chrono::seconds ahead = 0s);

    /// The reader's URL, through another port if it is a proxy's.
    [[nodiscard]] std::string source_url(Port port) const;
    [[nodiscard]] std::string source_url() const { return source_url(source.server().port()); }
    [[nodiscard]] bool on_postgres() const { return warehouse.engine() == Engine::Postgres; }
    [[nodiscard]] bool on_sqlite() const { return warehouse.engine() == Engine::Sqlite; }
    [[nodiscard]] bool on_mysql() const { return warehouse.engine() == Engine::MysqlWarehouse; }
    /// SQL for one of gmsync's own instants, on the source's clock.
    [[nodiscard]] std::string local(const std::string& column) const {
        return on_mysql() ? "(" + column + " + INTERVAL 8 HOUR)" : column;
    }
    /// SQL for a column's value in `_gm_raw`.
    [[nodiscard]] std::string original(const std::string& column) const {
        return on_mysql() ? "JSON_VALUE(_gm_raw, '$." + column + "')" : "_gm_raw ->> '" + column + "'";
    }
    /// The tables that hold source rows, zippers included.
    Snapshot archive();
    /// Those, and gmsync's own tables.
    Snapshot everything();
    /// The names of a warehouse table's indexes, without its primary key.
    Strings indexes_of(const std::string& table);
    /// Whether any cell of any table has this in it.
    bool warehouse_holds(const std::string& text);

private:
    Catch::ScopedMessage which_warehouse_;
    std::unique_ptr<Database> owned_warehouse_;

public:
    MysqlDatabase source;
    Database& warehouse;
    std::string reader;
};

struct SqliteSite : Site {
    SqliteSite() : Site(Engine::Sqlite) {}
};

struct MysqlSite : Site {
    MysqlSite() : Site(Engine::MysqlWarehouse) {}
};

struct PostgresSite : Site {
    PostgresSite() : Site(Engine::Postgres) {}
};

}  // namespace support
