#include "support/site.hpp"

#include <cstdlib>

#include "support/mirror.hpp"
#include "support/zipper_rules.hpp"

namespace support {
namespace {

const std::map<Engine, std::string> warehouse_names{
    {Engine::Sqlite, "sqlite"}, {Engine::Postgres, "postgres"}, {Engine::MysqlWarehouse, "mysql"}};

}  // namespace

Engine each_warehouse() {
    const char* only = std::getenv("GMSYNC_TEST_WAREHOUSE");
    std::vector<Engine> engines;
    for (const auto& [engine, name] : warehouse_names) {
        if (only == nullptr || std::string_view(only).find(name) != std::string_view::npos) engines.push_back(engine);
    }
    return GENERATE_COPY(from_range(engines));
}

Site::Site(MysqlServer& server) : Site(each_warehouse(), server) {}

Site::Site(Engine warehouse_engine, MysqlServer& server) : Site(fresh_database(warehouse_engine), server) {}

Site::Site(std::unique_ptr<Database> empty_warehouse, MysqlServer& server)
    : which_warehouse_(Catch::MessageBuilder("INFO", CATCH_INTERNAL_LINEINFO, Catch::ResultWas::Info)
                       << "into " << warehouse_names.at(empty_warehouse->engine())),
      owned_warehouse_(std::move(empty_warehouse)),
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
    const std::chrono::seconds offset = source.server().clock_offset();
    set_host_clock(offset > 23h ? offset : 0s);
}

void Site::set_host_clock(std::chrono::seconds offset) {
    environment["LD_PRELOAD"] = offset == 0s ? "" : GMSYNC_FAKETIME;
    environment["FAKETIME"] = fmt::format("{:+}", offset.count());
    environment["FAKETIME_DONT_FAKE_MONOTONIC"] = environment["NO_FAKE_STAT"] = "1";
    // AddressSanitizer's allocator would otherwise read the clock, and deadlock as libfaketime starts.
    if (offset != 0s) environment["ASAN_OPTIONS"] = "exitcode=99 allocator_release_to_os_interval_ms=-1";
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

Strings Site::indexes_of(const std::string& table) {
    const char* select =
        on_sqlite()     ? "SELECT name FROM sqlite_schema WHERE type = 'index' AND tbl_name = '{}' AND sql IS NOT NULL"
        : on_postgres() ? "SELECT indexname FROM pg_indexes WHERE tablename = '{}' AND indexname NOT LIKE '%pkey'"
                        : "SELECT DISTINCT index_name FROM information_schema.statistics WHERE "
                          "table_schema = DATABASE() AND table_name = '{}' AND index_name <> 'PRIMARY'";
    return warehouse.list(fmt::format(fmt::runtime(select), table) + " ORDER BY 1");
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
