#include "scenario/zipper/zipper_accounts.hpp"
#include "support/sample_tables.hpp"

using namespace support;

TEST_CASE_METHOD(AccountSite, "three accounts over three days make six versions") {
    play_three_days();

    // SQLite stores a midnight as its bare date.
    const auto version = [&](const char* row, const char* start, const char* end, const char* dp) {
        return fmt::format("{0} {1}{4} {2}{4} {3} {2}", row, start, end, dp, on_sqlite() ? "" : " 00:00:00");
    };
    CHECK(lines("SELECT id, balance, start_time, end_time, dp, dt FROM account_zip ORDER BY id, start_time") ==
          Strings{version("111 500", "2020-06-01", "2020-06-02", "EXPIRED"),
                  version("111 400", "2020-06-02", "4712-12-31", "ACTIVE"),
                  version("222 100", "2020-06-01", "2020-06-03", "EXPIRED"),
                  version("222 50", "2020-06-03", "4712-12-31", "ACTIVE"),
                  version("333 1500", "2020-06-01", "2020-06-03", "EXPIRED"),
                  version("333 500", "2020-06-03", "4712-12-31", "ACTIVE")});
    CHECK(lines("SELECT balance FROM account_zip WHERE end_time > '2020-06-02' AND start_time <= '2020-06-02' "
                "ORDER BY id") == Strings{"400", "100", "1500"});
    CHECK(lines("SELECT balance FROM account_df WHERE dt = '2020-06-02' ORDER BY id") == Strings{"400", "100", "1500"});
    CHECK(lines("SELECT dt, sum(balance) FROM account_df GROUP BY dt ORDER BY dt") ==
          Strings{"2020-06-01 2100", "2020-06-02 2000", "2020-06-03 950"});
    CHECK(lines("SELECT * FROM account_di ORDER BY dt, id") == Strings{"2020-06-01 c 111 500", "2020-06-01 c 222 100",
                                                                       "2020-06-01 c 333 1500", "2020-06-02 u 111 400",
                                                                       "2020-06-03 u 222 50", "2020-06-03 u 333 500"});
}

TEST_CASE_METHOD(AccountSite, "the daily views go by how a key stood as each day ended") {
    merge_at("2020-06-01");
    merge_at("2020-06-02 08:00",
             "INSERT INTO account VALUES (444, 1), (555, 1); DELETE FROM account WHERE id IN (222, 333)");
    merge_at("2020-06-02 23:59:59.999999",
             "UPDATE account SET balance = 2 WHERE id = 444; DELETE FROM account WHERE id = 555;"
             "INSERT INTO account VALUES (222, 7)");
    merge_at("2020-06-05", "INSERT INTO account VALUES (333, 1500); DELETE FROM account WHERE id = 111");

    CHECK(lines("SELECT * FROM account_di WHERE dt > '2020-06-01' ORDER BY dt, id") ==
          Strings{"2020-06-02 u 222 7", "2020-06-02 c 444 2", "2020-06-02 c 555 1", "2020-06-05 c 333 1500"});
    const auto day = [&](const char* date) {
        return lines(fmt::format("SELECT id, balance FROM account_df WHERE dt = '{}' ORDER BY id", date));
    };
    CHECK(day("2020-05-31").empty());
    CHECK(day("2020-06-01") == Strings{"111 500", "222 100", "333 1500"});
    CHECK(day("2020-06-02") == Strings{"111 500", "222 7", "444 2"});
    CHECK(day("2020-06-04") == day("2020-06-02"));
    CHECK(day("2020-06-05") == Strings{"222 7", "333 1500", "444 2"});
    CHECK(day("2020-06-06").empty());
}

TEST_CASE_METHOD(AccountSite, "the daily full table has each version on every day of its life, however long") {
    const auto date = [](int day) {
        const std::chrono::year_month_day when(std::chrono::sys_days(std::chrono::year(2020) / 6 / 1) + days(day));
        return fmt::format("{}-{:02}-{:02}", int{when.year()}, unsigned{when.month()}, unsigned{when.day()});
    };
    // These lengths lie on both sides of each width by which the view joins versions to days.
    Strings expected;
    int day = 0;
    for (const int length : {1, 2, 3, 8, 9, 32, 33, 128, 129, 512, 513, 1}) {
        merge_at(date(day) + " 12:00", fmt::format("UPDATE account SET balance = {} WHERE id = 111", day));
        expected.push_back(fmt::format("{} {} {} {}", day, length, date(day), date(day + length - 1)));
        day += length;
    }
    CHECK(lines("SELECT balance, count(*), min(dt), max(dt) FROM account_df WHERE id = 111 GROUP BY 1 ORDER BY 1") ==
          expected);
    CHECK(warehouse.count("account_df") == 3 * day);
}

TEST_CASE_METHOD(AccountSite, "the daily views count the equal rows of a keyless table") {
    source.run("CREATE TABLE tag (word VARCHAR(9)); INSERT INTO tag VALUES ('a'), ('a'), (NULL)");
    describe("tag", R"({"kind": "relation"})");
    merge_at("2020-06-01");
    merge_at("2020-06-02", "INSERT INTO tag VALUES ('a')");
    merge_at("2020-06-03", "DELETE FROM tag WHERE word = 'a' LIMIT 2");

    CHECK(lines("SELECT dt, _gm_op, count(*) FROM tag_di GROUP BY 1, 2 ORDER BY 1") ==
          Strings{"2020-06-01 c 3", "2020-06-02 c 1"});
    CHECK(lines("SELECT dt, count(*), count(word) FROM tag_df GROUP BY 1 ORDER BY 1") ==
          Strings{"2020-06-01 3 2", "2020-06-02 4 3", "2020-06-03 2 1"});
}

TEST_CASE_METHOD(AccountSite, "a history table's increment goes by the day of `created`, however that is stored") {
    // Each has the last second of June 1st and the first of June 2nd, in UTC+8.
    const Rows forms{{"DATETIME", "'2020-06-01 23:59:59'", "'2020-06-02 00:00:00'"},
                     {"TIMESTAMP", "'2020-06-01 23:59:59'", "'2020-06-02 00:00:00'"},
                     {"DATE", "'2020-06-01'", "'2020-06-02'"},
                     {"INT", "1591027199", "1591027200"},
                     {"BIGINT", "1591027199999", "1591027200000"},
                     {"VARCHAR(30)", "'2020-06-01T23:59:59'", "'2020-06-01T16:00:00Z'"}};
    for (std::size_t i = 0; i < forms.size(); ++i) {
        source.run(fmt::format(
            "CREATE TABLE log{0} (id INT PRIMARY KEY, made {1} NULL); INSERT INTO log{0} VALUES (1, {2}), (2, {3}), "
            "(3, NULL)",
            i, forms[i][0].value(), forms[i][1].value(), forms[i][2].value()));
        describe(fmt::format("log{}", i), R"({"kind": "history", "cursor": "made", "created": "made"})");
    }
    sync();
    source.run("DELETE FROM log0 WHERE id = 1");
    REQUIRE(sync_table("log0").written == Written{.gone = 1});

    for (std::size_t i = 0; i < forms.size(); ++i) {
        CAPTURE(forms[i][0]);
        CHECK(lines(fmt::format("SELECT dt, _gm_op, id FROM log{}_di ORDER BY id", i)) ==
              Strings{"2020-06-01 c 1", "2020-06-02 c 2", "NULL c 3"});
        CHECK(warehouse.columns(fmt::format("log{}_df", i)).empty());
    }
}

TEST_CASE_METHOD(AccountSite, "source columns that are named like the zipper's get a prefix") {
    source.run(
        "CREATE TABLE shift (id INT PRIMARY KEY, end_time DATETIME, dt INT);"
        "INSERT INTO shift VALUES (1, '2019-01-01 17:00:00', 8);"
        "CREATE TABLE visit AS SELECT * FROM shift");
    describe("shift", "{}");
    describe("visit", R"({"kind": "history", "cursor": "end_time", "created": "end_time"})");
    merge_at("2020-06-01");
    merge_at("2020-06-02", "UPDATE shift SET dt = 9");
    sync_table("visit");

    CHECK(lines("SELECT end_time, dt FROM shift") == Strings{"2019-01-01 17:00:00 9"});
    CHECK(lines("SELECT src_dt, dt FROM shift_zip ORDER BY end_time") == Strings{"8 2020-06-02", "9 4712-12-31"});
    for (const char* view : {"shift_di", "shift_df"}) {
        CHECK(lines(fmt::format("SELECT dt, src_dt, src_end_time FROM {} ORDER BY dt", view)) ==
              Strings{"2020-06-01 8 2019-01-01 17:00:00", "2020-06-02 9 2019-01-01 17:00:00"});
    }
    CHECK(lines("SELECT dt, src_dt, src_end_time FROM visit_di") == Strings{"2019-01-01 8 2019-01-01 17:00:00"});
    CHECK(zipper({"show", "--table", "shift", "--match", "dt=9", "--csv"}) ==
          "\xEF\xBB\xBFid,end_time,dt\r\n1,2019-01-01 17:00:00,9\r\n");
    CHECK_THAT(zipper({"log", "--table", "shift", "--key", "1", "--csv"}),
               Contains("id,src_end_time,src_dt,start_time,end_time,dp,dt,"));
}

TEST_CASE_METHOD(AccountSite, "a new column reaches the daily views under an analyst's own") {
    play_three_days();
    warehouse.run(
        "CREATE VIEW totals AS SELECT dt, sum(balance) AS total FROM account_df GROUP BY dt;"
        "CREATE VIEW moves AS SELECT dt, id FROM account_di WHERE _gm_op = 'u'");
    merge_at("2020-06-04", "ALTER TABLE account ADD COLUMN owner VARCHAR(9) DEFAULT 'li' FIRST");

    CHECK(lines("SELECT total FROM totals ORDER BY dt") == Strings{"2100", "2000", "950", "950"});
    CHECK(warehouse.count("moves") == 3);
    CHECK(lines("SELECT owner FROM account_df WHERE id = 222 ORDER BY dt") == Strings{"NULL", "NULL", "li", "li"});
    CHECK(lines("SELECT owner FROM account_di WHERE id = 222 ORDER BY dt") == Strings{"NULL", "li"});
    CHECK_THAT(zipper({"diff", "--table", "account", "--from", "2020-06-02"}), !Contains("owner"));
}

TEST_CASE_METHOD(AccountSite, "one key, or one day of the increment, is looked up in an index") {
    create_notes(*this, 3000);
    source.run("UPDATE note SET utime = NOW() - INTERVAL id DAY");
    create_jobs(*this, 3000);
    sync();
    if (on_postgres()) warehouse.run("ANALYZE");

    const std::string day = now(-days(100)).substr(0, 10);
    for (const std::string& rows : Strings{"note_zip WHERE id = 7", "note_di WHERE id = 7",
                                           "note_di WHERE dt = " + literal(day), "job_di WHERE dt = " + literal(day)}) {
        CAPTURE(rows);
        CHECK(warehouse.count(rows) == 1);
        const std::string explain = on_sqlite() ? "EXPLAIN QUERY PLAN" : "EXPLAIN";
        const std::string lookup = on_sqlite() ? "USING INDEX" : on_postgres() ? "Index Cond" : " ref ";
        const std::string scan = on_sqlite() ? "SCAN" : on_postgres() ? "Seq Scan" : " t ALL ";
        CHECK_THAT(fmt::format("{}", fmt::join(lines(explain + " SELECT * FROM " + rows), "\n")),
                   Contains(lookup) && !Contains(scan) && !Contains(" t NULL ALL "));
    }
}
