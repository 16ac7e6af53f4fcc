#include <algorithm>

#include "support/archive_commands.hpp"
#include "support/mirror.hpp"
#include "support/topics.hpp"

using namespace support;

namespace {

/// Each kind is thus copied from and to.
Engine other_than(const Database& warehouse) {
    if (warehouse.engine() == Engine::Sqlite) return Engine::Postgres;
    return warehouse.engine() == Engine::Postgres ? Engine::MysqlWarehouse : Engine::Sqlite;
}

/// The spaces in JSON depend on who wrote it last.
Rows contents_of(Database& warehouse, const std::string& table) {
    Rows rows = warehouse.contents(table);
    for (Row& row : rows) {
        for (Cell& cell : row) {
            if (cell && cell->starts_with("{\"")) cell = json::parse(*cell).dump();
        }
    }
    return rows;
}

}  // namespace

TEST_CASE_METHOD(Site, "a copy to another engine and back holds every value, name and record as it was") {
    const std::string long_name(64, 'c');
    source.run(fmt::format(R"(CREATE TABLE odd (id INT PRIMARY KEY, d DATETIME, t TEXT, f DOUBLE, n DECIMAL(65,30),
        u BIGINT UNSIGNED, b BLOB, s TIMESTAMP(3) NULL, span TIME(1), dt INT, {} INT, lost TEXT);
        INSERT INTO odd VALUES (1, '0000-00-00 00:00:00', CONCAT('a', CHAR(0), 'b'), 0.1e0 + 0.2e0, 1 / 3,
          18446744073709551615, x'00ff', '2026-03-01 08:00:00.5', '-838:59:59', 1, 2, 'kept'),
          (2, '2026-00-15 00:00:00', '', NULL, 0, 0, '', NULL, '100:00:00.5', NULL, NULL, NULL))",
                           long_name));
    describe("odd", R"({"kind": "history", "events": true})");
    sync();
    source.run("ALTER TABLE odd DROP lost; DELETE FROM odd WHERE id = 2; UPDATE odd SET dt = 5");
    sync();
    events_of(*this, "odd", {"--consumer", "reader"});

    const auto there = fresh_database(other_than(warehouse));
    const json copied = entry_of(upkeep(*this, {"copy", "--to", there->url()}), "odd");
    CHECK(copied.at("rows") == 2);
    CHECK(copied.at("versions") == 3);
    const auto back = fresh_database(warehouse.engine());
    upkeep(*this, {"copy", "--warehouse", there->url(), "--to", back->url()});
    for (const std::string table : {"odd", "odd_zip", "odd_di", "odd_df", "_gm_runs", "_gm_events", "_gm_bookmarks"}) {
        CAPTURE(table);
        CHECK(contents_of(*back, table) == contents_of(warehouse, table));
    }
    CHECK(events_of(*this, "odd", {"--warehouse", there->url()}) == events_of(*this, "odd"));

    environment["GMSYNC_WAREHOUSE"] = there->url();
    CHECK(sync_table("odd", {"--full"}).written == nothing);
    source.run("INSERT INTO odd (id) VALUES (3)");
    CHECK(sync_table("odd").written == Written{.inserted = 1});
    CHECK(kinds_of(events_of(*this, "odd", {"--consumer", "reader"})) == "c");
    CHECK(differences(source, *there, "odd", {long_name}) == Strings{});
    expect_sound(*this);
}

TEST_CASE_METHOD(AuditedSite, "a copy refuses a destination that holds anything, and leaves it alone") {
    const auto there = fresh_database(other_than(warehouse));
    there->run("CREATE TABLE theirs (n INT)");
    for (const std::string& url : {there->url(), warehouse.url()}) {
        const Outcome refused = gmsync({"archive", "copy", "--to", url});
        CHECK(refused.exit_code == 2);
        CHECK_THAT(refused.err, Contains("is not empty"));
    }
    CHECK(there->tables() == Strings{"theirs"});
}

TEST_CASE_METHOD(AuditedSite, "a copy carries damage along, so that the check still finds it") {
    warehouse.run("UPDATE job SET state = 'forged' WHERE id = 5");
    const auto there = fresh_database(other_than(warehouse));
    upkeep(*this, {"copy", "--to", there->url()});
    const json found = upkeep(*this, {"check", "--warehouse", there->url()}, 3);
    CHECK(entry_of(found, "job").at("status") == "damaged");
    CHECK(entry_of(found, "note").at("status") == "ok");
}

TEST_CASE_METHOD(Site, "a copy that is killed leaves nothing, and runs again in flat memory", "[memory]") {
    source.run("CREATE TABLE bulk (id INT PRIMARY KEY, body TEXT) ENGINE = MyISAM");
    source.run("INSERT INTO bulk SELECT n, REPEAT(MD5(n), 500) FROM " + numbers(1, 5000));
    sync_table("bulk");
    const auto there = fresh_database(other_than(warehouse));
    for (auto life = 60ms;; life *= 3) {
        Process run = start({"archive", "copy", "--to", there->url()});
        kill_after(life, run);
        const Outcome outcome = run.wait();
        CHECK(outcome.peak_rss_bytes < std::int64_t{128} << 20);
        // MySQL is left with unfinished tables of gmsync's own, which the next copy drops.
        const Strings tables = there->tables();
        if (std::ranges::count(tables, "_gm_meta") > 0) break;
        for (const std::string& table : tables)
            CHECK((there->engine() == Engine::MysqlWarehouse && table.starts_with("_gm_")));
        REQUIRE(outcome.exit_code == 128 + SIGKILL);
    }
    CHECK(there->count("bulk") == 5000);
    CHECK(there->count("bulk_zip") == 5000);
}

TEST_CASE("a copy that leaves a broken table out is not offered as the new warehouse") {
    AuditedSite site(Engine::Sqlite);
    site.warehouse.run("DROP TABLE job");
    const Outcome copied = site.gmsync({"archive", "copy", "--to", "sqlite:copy.db"});
    CHECK(copied.exit_code != 0);
    CHECK_THAT(copied.out, Contains("Copied") && !Contains("To sync there"));
}
