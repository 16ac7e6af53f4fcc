#include "contract/scripted_site.hpp"

namespace gmsync::contract {
namespace {

TEST_CASE_METHOD(FollowedSite, "logged rows that came and went between two DDL statements are a gap") {
    make_job_history({Retention::Kind::Fixed, 35 * one_day});
    const bool goes = GENERATE(false, true);
    clock.at(3s, [&] {
        run_ddl("job", "CREATE INDEX one ON job (state)");
        insert("job", 2);
        insert("job", 3);
        remove("job", goes ? 2 : 1);
        run_ddl("job", "DROP INDEX one");
        insert("job", 4);
        remove("job", 4);
    });
    follow_until(6s);

    CHECK(warehouse.count("job") == (goes ? 3 : 4));
    CHECK(warehouse.count("_gm_gaps") == (goes ? 1 : 0));
    CHECK(gap_warnings == (goes ? 1 : 0));
    REQUIRE(warnings.size() == 1);
    CHECK(warnings.at(0).starts_with("job: it was altered again before"));
}

TEST_CASE_METHOD(FollowedSite, "DDL, routine comparisons, restarts and TRUNCATE are no gap") {
    make_job_history();
    descriptors.front().full_every = 4s;
    clock.at(2s, [&] {
        insert("job", 2);
        run_ddl("job", "CREATE INDEX one ON job (state)");
        run_ddl("job", "DROP INDEX one");
        remove("job", 2);
    });
    follow_until(10s);
    CHECK(warnings.empty());
    for (const int id : {3, 4}) {
        insert("job", id);
        run_with_notice("job", "DELETE FROM job", {.inserted_rows = 0});
    }
    follow_until(20s);

    CHECK(warehouse.count("job WHERE _gm_gone_at IS NOT NULL") == 4);
    CHECK(warehouse.count("_gm_gaps") == 0);
    CHECK(warnings.size() == 1);
}

TEST_CASE_METHOD(FollowedSite, "a lost position is a gap, unless the table is known to keep its rows for longer") {
    const auto [retention, gaps] = GENERATE(table<Retention, int>({{Retention(), 1},
                                                                   {Retention{Retention::Kind::Site}, 1},
                                                                   {Retention{Retention::Kind::Fixed, 10s}, 1},
                                                                   {Retention{Retention::Kind::Fixed, one_day}, 0}}));
    make_job_history(retention);
    follow_until(1s);
    remove("job", 1);
    log.purged = 1;
    clock.sleep(1min);
    follow_until(65s);

    CHECK(warehouse.count("_gm_gaps WHERE table_name = 'job'") == gaps);
    CHECK(warehouse.count("_gm_gaps") == gaps);
    CHECK(gap_warnings == gaps);
}

TEST_CASE_METHOD(FollowedSite, "writes that the log keeps hiding make one gap, which grows, and one warning") {
    make_job_history();
    const auto come_and_go = [&] {
        run_with_notice("job", "INSERT INTO job VALUES (2, 'brief')", {});
        run_with_notice("job", "DELETE FROM job WHERE id = 2", {});
    };
    clock.at(2s, [&] { run_with_notice("job", "INSERT INTO job VALUES (3, 'stays')", {}); });
    clock.at(9s, [&] { CHECK(warehouse.count("_gm_gaps") == 0); });
    for (const Duration time : {12s, 22s, 32s}) clock.at(time, come_and_go);
    follow_until(35s);

    CHECK(warehouse.list("SELECT unixepoch(gap_end) - unixepoch(gap_start) FROM _gm_gaps") == Strings{"23"});
    CHECK(gap_warnings == 1);
    CHECK(warnings.size() == 1);
}

TEST_CASE_METHOD(FollowedSite, "hidden inserts are counted across a restart, and each only once") {
    make_job_history({Retention::Kind::Fixed, 35 * one_day});
    const auto insert_unseen = [&](int id) {
        run_with_notice("job", fmt::format("INSERT INTO job (id) VALUES ({})", id), {.inserted_rows = 1});
    };
    // The first comparison shows the second row before the stream tells of it.
    clock.at(3s, [&] {
        insert_unseen(2);
        insert_unseen(3);
    });
    // No comparison may start yet, so these wait for the next run.
    clock.at(4400ms, [&] {
        CHECK(warehouse.count("job") == 3);
        insert_unseen(4);
        run_with_notice("job", "DELETE FROM job WHERE id = 4", {.inserted_rows = 0});
        insert("job", 5);
    });
    follow_until(4700ms);
    CHECK(warehouse.count("_gm_gaps") == 0);
    follow_until(9s);
    CHECK(warehouse.count("_gm_gaps") == 1);
}

TEST_CASE_METHOD(FollowedSite, "a row that was not as the log said gives a warning, and a gap if it is lost") {
    make_job_history({Retention::Kind::Fixed, 35 * one_day});
    for (const Duration time : {2s, 5s}) {
        clock.at(time, [&] {
            source.run("UPDATE job SET state = state || 'x'");
            set_states("job", {"b"});
        });
    }
    clock.at(9s, [&] {
        CHECK(warehouse.count("_gm_gaps") == 0);
        source.run("INSERT INTO job VALUES (2, 'unlogged')");
        remove("job", 2);
    });
    follow_until(12s);

    CHECK(warehouse.count("_gm_gaps") == 1);
    REQUIRE(warnings.size() == 1);
    CHECK(warnings.at(0).starts_with("job: a row was not as the log said"));
}

TEST_CASE_METHOD(FollowedSite, "another run's write gives a warning, and a gap if logged rows were dropped for it") {
    make_job_history();
    if (GENERATE(false, true)) log.exporter = this;
    const bool goes = GENERATE(false, true);
    clock.at(4s, [&] {
        insert("job", 2);
        sync_job();
        insert("job", 3);
        if (goes) remove("job", 3);
    });
    follow_until(9s);

    CHECK(warehouse.count("job") == (goes ? 2 : 3));
    CHECK(warehouse.count("_gm_gaps") == (goes ? 1 : 0));
    REQUIRE(warnings.size() == 1);
    CHECK(warnings.at(0).starts_with("job: another run has written to it"));
}

}  // namespace
}  // namespace gmsync::contract
