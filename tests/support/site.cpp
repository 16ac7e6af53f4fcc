#include "support/site.hpp"

#include <cstdlib>

#include "support/mirror.hpp"
#include "support/zipper_rules.hpp"

namespace support {
namespace {

/// $GMSYNC_TEST_WAREHOUSE picks one: what a source gives does not depend on where it goes.
Engine each_warehouse() {
    const char* only = std::getenv("GMSYNC_TEST_WAREHOUSE");
    if (only != nullptr) return std::string_view(only) == "sqlite" ? Engine::Sqlite : Engine::Postgres;
    return GENERATE(Engine::Sqlite, Engine::Postgres);
}

}  // namespace

Site::Site(MysqlServer& server) : Site(each_warehouse(), server) {}

Site::Site(Engine warehouse_engine, MysqlServer& server)
    : which_warehouse_(Catch::MessageBuilder("INFO", CATCH_INTERNAL_LINEINFO, Catch::ResultWas::Info)
                       << (warehouse_engine == Engine::Postgres ? "into PostgreSQL" : "into SQLite")),
      owned_warehouse_(fresh_database(warehouse_engine)),
      source(server),
      warehouse(*owned_warehouse_),
      reader(source.create_reader(reader_password)) {
    environment["GMSYNC_SOURCE"] = source_url();
    environment["GMSYNC_WAREHOUSE"] = warehouse.url();
}

Site::~Site() {
    source.server().set_clock_offset(0s);
}

Report Site::try_sync(const Strings& arguments) const {
    return Report(gmsync(Strings{"sync", "--json"} + arguments));
}

Report Site::sync(const Strings& arguments) const {
    Report report = try_sync(arguments);
    INFO(fmt::format("gmsync sync {}\n{}{}", fmt::join(arguments, " "), report.err, report.out));
    REQUIRE(report.exit_code == 0);
    return report;
}

TableResult Site::sync_table(const std::string& table, const Strings& arguments) const {
    return sync(Strings{"--table", table} + arguments)[table];
}

void Site::expect_mirror(const std::string& table, const Strings& ignored_columns) {
    CAPTURE(table);
    CHECK(differences(source, warehouse, table, ignored_columns) == Strings{});
}

void Site::expect_idle(const std::string& table, const Strings& arguments) {
    INFO(fmt::format("an idle run of {} {}", table, fmt::join(arguments, " ")));
    const Snapshot before = archive();
    CHECK(sync_table(table, arguments).written == nothing);
    const bool untouched = archive() == before;
    CHECK(untouched);
}

void Site::expect_sound_zipper(const std::string& table, const std::string& key) {
    CAPTURE(table);
    CHECK(broken_zipper_rules(warehouse, table, key) == Strings{});
}

void Site::pass(std::chrono::seconds time) {
    source.server().set_clock_offset(source.server().clock_offset() + time);
}

std::string Site::now(std::chrono::seconds ahead) {
    return source.value(fmt::format("SELECT NOW() + INTERVAL {} SECOND", ahead.count()));
}

std::string Site::source_url(Port port) const {
    return source.url_for(reader + ":" + reader_password, port);
}

Snapshot Site::archive() {
    Snapshot snapshot;
    for (const std::string& table : warehouse.tables()) {
        if (!table.starts_with("_gm_")) snapshot[table] = warehouse.contents(table);
    }
    return snapshot;
}

Snapshot Site::everything() {
    Snapshot snapshot;
    for (const std::string& table : warehouse.tables()) snapshot[table] = warehouse.contents(table);
    return snapshot;
}

bool Site::warehouse_holds(const std::string& text) {
    for (const std::string& table : warehouse.tables()) {
        for (const Row& row : warehouse.contents(table)) {
            for (const Cell& cell : row) {
                if (cell && cell->find(text) != std::string::npos) return true;
            }
        }
    }
    return false;
}

}  // namespace support
