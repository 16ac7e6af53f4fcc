// What a release stored opens in every later one. Neither this test nor its fixtures may be changed to pass.
#include "scenario/export/exported_site.hpp"
#include "support/released_site.hpp"

using namespace support;

TEST_CASE_METHOD(SqliteSite, "an export carries on in a lake of each released format") {
    Lake lake;
    std::filesystem::copy(restore_release(*this, GENERATE(1, 2)) / "lake", lake.path(),
                          std::filesystem::copy_options::recursive);
    // A warehouse knows its destinations by their addresses.
    warehouse.run("UPDATE _gm_bookmarks SET reader = " + literal(lake.url()) + " WHERE reader = 'parquet:/lake'");
    source.run("INSERT INTO job VALUES (6, 'new', NOW())");
    sync({"--accept-source"});

    CHECK(rows_written(audit(*this, {"export", "--to", lake.url()})) == 1);
    for (const char* question :
         {"SELECT id, state, ctime, _gm_gone_reason FROM job", "SELECT id, name, phone, big, dp, dt FROM member_zip"}) {
        CHECK(sorted_rows(lake.rows(question)) == sorted_rows(warehouse.rows(question)));
    }
}
