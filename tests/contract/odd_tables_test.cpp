#include "contract/adapters.hpp"
#include "contract/faulty_ports.hpp"
#include "engine/sync.hpp"
#include "engine/verify.hpp"
#include "support/sqlite_database.hpp"

// What the audits make of a table that misbehaves.
namespace gmsync::contract {
namespace {

/// Two synced tables, `job` and `task`.
class TwoTables {
public:
    TwoTables() {
        for (const TableSpec& spec : request.descriptors) {
            site_.run(fmt::format("CREATE TABLE {0} (id INT PRIMARY KEY); INSERT INTO {0} VALUES (1)", spec.name));
        }
        sync({.descriptors = request.descriptors},
             {.source = [&] { return source<FaultySource>(); }, .warehouse = [&] { return warehouse(); }});
    }

    template <typename Kind>
    std::unique_ptr<Source> source() {
        return std::make_unique<Kind>(source_at<SqliteEndpoint>(endpoint_of(site_)), steps_, SourceClock{host_now()});
    }
    std::unique_ptr<Warehouse> warehouse() { return warehouse_at<SqliteEndpoint>(endpoint_of(archive_)); }

    const AuditRequest request{.descriptors = {{.name = "job"}, {.name = "task"}}};

private:
    support::SqliteDatabase site_;
    support::SqliteDatabase archive_;
    Steps steps_;
};

class SurprisingSource final : public FaultySource {
public:
    using FaultySource::FaultySource;

    std::unique_ptr<Snapshot> open(const std::string& table) override {
        if (table == "job") throw std::out_of_range("a driver's surprise");
        return FaultySource::open(table);
    }
};

TEST_CASE_METHOD(TwoTables, "a failure that nobody foresaw stops the verification of one table only") {
    const std::vector<Verification> found = verify({request}, *source<SurprisingSource>(), *warehouse(), {});
    REQUIRE(found.size() == 2);
    CHECK(found[0].verdict == Verdict::Failed);
    CHECK_THAT(found[0].error.value().what(), Catch::StartsWith("a driver's surprise; "));
    CHECK(found[1].verdict == Verdict::Ok);
}

}  // namespace
}  // namespace gmsync::contract
