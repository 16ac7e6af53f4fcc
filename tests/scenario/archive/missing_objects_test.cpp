#include "support/lived_in_site.hpp"
#include "support/released_site.hpp"

using namespace support;

TEST_CASE_METHOD(LivedInSite, "a dropped table fails alone, on an idle run too, and names the ways out") {
    const std::string dropped = GENERATE("job", "task_zip");
    const std::string table = dropped == "job" ? "job" : "task";
    drop_table(dropped);
    const Report idle = try_sync();
    CHECK(idle.exit_code == 1);
    CHECK(idle.with_status("failed") == Strings{table});
    CHECK_THAT(idle[table].error, Contains("lost the table '" + dropped + "'") && Contains("archive restore") &&
                                      Contains("archive reset --table " + table));

    const json checked = upkeep(*this, {"check"}, 3);
    CHECK(each(entry_of(checked, table).at("findings"), "code") == Strings{"object_missing"});
    CHECK(entry_of(checked, "note").at("status") == "ok");
    CHECK(each(entry_of(audit(*this, {"status", "--check", "--max-lag", "99d"}, 3), table).at("findings"), "code")
              .at(0) == "damaged");
    CHECK(entry_of(audit(*this, {"verify"}, 3), table).at("status") == "damaged");

    const auto there = fresh_database(Engine::Sqlite);
    CHECK(entry_of(upkeep(*this, {"copy", "--to", there->url()}, 1), table).at("status") == "failed");
    CHECK(there->count("note_zip") == warehouse.count("note_zip"));
}

TEST_CASE_METHOD(LivedInSite, "a table that has lost its state is reported, and never loaded afresh over its rows") {
    const std::string also = GENERATE(
        "", "; DELETE FROM _gm_schemas WHERE table_name = 'job'; DELETE FROM _gm_events WHERE table_name = 'job'");
    warehouse.run("DELETE FROM _gm_tables WHERE table_name = 'job'" + also);
    const Snapshot before = archive();
    CHECK_THAT(try_sync()["job"].error, Contains("_gm_tables") && Contains("archive reset"));
    CHECK(entry_of(upkeep(*this, {"check"}, 3), "job").at("status") == "damaged");
    CHECK(entry_of(upkeep(*this, {"backup", "--dir", "backups"}, 1), "job").at("status") == "failed");
    CHECK(archive() == before);
}

TEST_CASE_METHOD(LivedInSite, "an idle run makes views, indexes and system tables again, and says so once") {
    const Strings indexes = indexes_of("task_zip") + indexes_of("job") + indexes_of("_gm_removed");
    const Rows daily = warehouse.contents("note_df");
    const Rows meta = warehouse.rows("SELECT name, value FROM _gm_meta WHERE name NOT LIKE 'replaced%' ORDER BY 1");
    for (const char* table : {"task_zip", "job", "_gm_removed"}) drop_indexes(table);
    warehouse.run(GENERATE("DELETE FROM _gm_meta", "DROP TABLE _gm_meta"));
    warehouse.run("DROP VIEW note_df; DROP TABLE _gm_runs");
    if (on_mysql()) warehouse.run("DROP TABLE _gm_pending");

    CHECK(entry_of(upkeep(*this, {"check"}, 3), "_gm_runs").at("status") == "damaged");
    CHECK_THAT(sync({"--dry-run"})["note"].warning_text, Contains("note_df, which a real run makes again"));
    const Report remade = sync();
    CHECK_THAT(remade["note"].warning_text,
               Contains("made note_df again") && Contains("_gm_runs") && Contains("_gm_meta"));
    CHECK(remade["job"].warned("remade"));
    CHECK(indexes_of("task_zip") + indexes_of("job") + indexes_of("_gm_removed") == indexes);
    CHECK(warehouse.contents("note_df") == daily);
    CHECK(warehouse.rows("SELECT name, value FROM _gm_meta ORDER BY 1") == meta);
    CHECK(warehouse.count("_gm_runs") == 4);
    CHECK(sync({"--quiet"}).err.empty());
    expect_whole();
}

TEST_CASE_METHOD(SqliteLivedInSite, "a run asks the warehouse's catalog as often for four tables as for one") {
    const auto queries = [&](const Strings& arguments) {
        const std::string trace = gmsync(Strings{"sync", "--verbose"} + arguments).err;
        int count = 0;
        for (std::size_t at = 0; (at = trace.find("pragma_table_info", at + 1)) != std::string::npos;) ++count;
        return count;
    };
    // One finds the warehouse, and one takes its inventory.
    CHECK(queries({}) == 2);
    CHECK(queries({"--table", "note"}) == 2);
}

TEST_CASE_METHOD(SqliteLivedInSite, "a gap that is deleted from _gm_gaps still shows, until it is acknowledged") {
    pass(days(8));
    source.run("DELETE FROM job; INSERT INTO job VALUES (500, 'late', NOW())");
    sync();
    const Strings check{"status", "--check", "--table", "job", "--max-lag", "99d"};
    warehouse.run("DELETE FROM _gm_gaps");
    CHECK_THAT(entry_of(audit(*this, check, 3), "job").at("findings").at(0).at("message"),
               Contains("status --ack --table job"));
    CHECK(each(entry_of(upkeep(*this, {"check"}, 3), "job").at("findings"), "message") ==
          Strings{"_gm_gaps has lost 1 gap"});
    upkeep(*this, {"reset", "--table", "job", "--yes"});
    CHECK(warehouse.count("_gm_gaps") == 1);

    CHECK(gmsync({"status", "--ack"}).exit_code == 2);
    CHECK_THAT(gmsync({"status", "--ack", "--table", "job"}).out, Contains("acknowledged 1 gap"));
    CHECK(entry_of(audit(*this, check), "job").at("gaps").size() == 1);
    CHECK(warehouse.count("_gm_upkeep WHERE action = 'ack'") == 1);

    pass(days(5));
    source.run("DELETE FROM job; INSERT INTO job VALUES (501, 'later', NOW())");
    sync();
    CHECK(entry_of(audit(*this, check, 3), "job").at("gaps").size() == 2);
}

TEST_CASE_METHOD(Site, "a zipper that 1.0.0 made gets today's index and views from its next run, without a word") {
    restore_release(*this, 1);
    const auto has_index = [&](const std::string& purpose) {
        return std::ranges::any_of(indexes_of("member_zip"),
                                   [&](const std::string& name) { return name.find(purpose) != std::string::npos; });
    };
    const auto daily_views = [&] {
        return std::vector{warehouse.rows("SELECT * FROM member_df WHERE dt < '2026-04-10' ORDER BY dt, id"),
                           warehouse.rows("SELECT * FROM member_di ORDER BY dt, id")};
    };
    const auto as_released = daily_views();
    CHECK_FALSE(sync({"--accept-source", "--dry-run"})["member"].warned("remade"));
    CHECK(has_index("_zip_row_"));

    CHECK_FALSE(sync({"--accept-source"})["member"].warned("remade"));
    CHECK(has_index("_zip_hash_"));
    CHECK_FALSE(has_index("_zip_row_"));
    CHECK(daily_views() == as_released);
}
