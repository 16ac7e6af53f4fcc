// What a release stored opens in every later one. Neither these tests nor their fixtures may be changed to pass.
#include "support/archive_commands.hpp"
#include "support/released_site.hpp"
#include "support/topics.hpp"

using namespace support;

TEST_CASE_METHOD(Site, "a warehouse of each released format opens whole, and syncs on") {
    restore_release(*this, GENERATE(1, 2));
    const auto sealed = [&] {
        const json check = upkeep(*this, {"check"});
        return std::vector<int>{entry_of(check, "job").at("gone_rows"), entry_of(check, "member").at("closed_versions"),
                                entry_of(check, "tag").at("closed_versions"), entry_of(check, "member").at("events")};
    };
    const auto members_on = [&](const std::string& day) {
        return audit(*this, {"zipper", "show", "--table", "member", "--as-of", day}).at("rows");
    };

    CHECK(sealed() == std::vector{4, 2, 1, 10});
    const json first_day = members_on("2026-03-01");
    REQUIRE(each(first_day, "name") == Strings{"销售一部", "finance ", "it's \"ops\""});
    CHECK(first_day[0].at("phone") == "***");
    CHECK(first_day[0].at("balance") == "12345678901234567890.5000");
    CHECK(first_day[0].at("fax") == "f1");
    CHECK(first_day[1].at("dt") == "0000-00-00");
    CHECK(each(entry_of(audit(*this, {"status"}), "job").at("gaps"), "end") == Strings{"2026-04-10 12:00:00"});
    const std::vector<json> events = events_of(*this, "member");
    CHECK(events.at(1).at("after").at("big") == "18446744073709551615");
    CHECK(kinds_of(events_of(*this, "member", {"--consumer", "audit"})) == "d u TABLE_ALTER u u c");

    // Had the fingerprints or the canonical values changed, this would write every row.
    const Report unchanged = sync({"--accept-source", "--full"});
    for (const char* table : {"member", "job", "tag"}) CHECK(unchanged[table].written == nothing);

    pass(1h);
    source.run(R"(UPDATE member SET name = 'treasury' WHERE id = 2; DELETE FROM tag WHERE label = 'b';
                  DELETE FROM job WHERE id = 2; INSERT INTO job VALUES (6, 'running', NOW()))");
    const Report next = sync();
    CHECK(next["member"].mode == "incremental");
    CHECK(next["member"].written == Written{.updated = 1});
    CHECK(sealed() == std::vector{5, 3, 2, 11});
    CHECK(warehouse.list("SELECT state FROM job ORDER BY _gm_id") ==
          Strings{"done", "done", "failed", "done", "reused", "running", "running"});
    CHECK(warehouse.list("SELECT name FROM member_df WHERE id = 2 AND dt >= '2026-05-01' ORDER BY dt") ==
          Strings{"finance ", "treasury"});
    CHECK(members_on("2026-03-01") == first_day);
    expect_sound_zipper("member");
    audit(*this, {"verify", "--strict"});
}

TEST_CASE_METHOD(Site, "a warehouse of format 2 keeps its policy, its acknowledged gap and its catalog") {
    restore_release(*this, 2);
    const std::string customers = "SELECT id, phone, config, logins FROM ods_customer";
    const Rows kept = warehouse.rows(customers);
    REQUIRE(kept.size() == 1);
    CHECK(kept[0][2] == R"({"password": "***", "n": 1})");
    CHECK(entry_of(audit(*this, {"status"}), "job").at("acknowledged_gaps") == 1);
    CHECK_THAT(audit(*this, {"catalog", "log", "member"}).dump(), Contains("drop_column:fax"));

    // Had a mask changed its results, or the key its name, this would write the row or refuse.
    CHECK(sync({"--accept-source", "--full"})["customer"].written == nothing);
    CHECK(warehouse.rows(customers) == kept);
    environment["GMSYNC_MASK_KEY"] = "another";
    CHECK(gmsync({"sync"}).exit_code == 2);
}
