#include "contract/scripted_site.hpp"

namespace gmsync::contract {
namespace {

TEST_CASE_METHOD(FollowedSite, "each logged change becomes a version, without a comparison") {
    clock.at(3s, [&] { set_states("job", {"b", "c", "d"}); });
    clock.at(4s, [&] { change("task", "DELETE FROM task"); });
    const std::vector<TableResult> totals = follow_until(12s);

    CHECK(states_in_zipper("job") == Strings{"a", "b", "c", "d"});
    CHECK(warehouse.count("task") == 0);
    CHECK(totals.at(0).counts.updated == 3);
    CHECK(results == Strings{"0 s: job first", "0 s: task first"});
    CHECK(log.released == 4);
}

TEST_CASE_METHOD(FollowedSite, "changes that the log hides are found by a comparison, and the advice is given once") {
    const LogNotice hidden{.advice = msg::verbatim("log whole rows")};
    clock.at(3s, [&] { run_with_notice("job", "UPDATE job SET state = 'b'", hidden); });
    clock.at(6s, [&] { run_with_notice("job", "UPDATE job SET state = 'c'", hidden); });
    follow_until(9s);

    CHECK(states_in_zipper("job") == Strings{"a", "b", "c"});
    CHECK(results == Strings{"0 s: job first", "0 s: task first", "3 s: job full", "6 s: job full"});
    CHECK(warnings == Strings{"job: some changes can only be found by comparing it whole: log whole rows"});
}

TEST_CASE_METHOD(FollowedSite, "DDL in a backlog loses no version on either side of it") {
    clock.at(3s, [&] {
        set_states("job", {"b", "c"});
        run_ddl("job", "ALTER TABLE job ADD COLUMN owner TEXT");
        set_states("job", {"d", "e"});
    });
    follow_until(6s);

    CHECK(states_in_zipper("job") == Strings{"a", "b", "c", "d", "e"});
    CHECK(warehouse.count("job WHERE owner IS NULL") == 1);
}

TEST_CASE_METHOD(FollowedSite, "a failing table backs off, holds the log, stops no other, and loses nothing") {
    clock.at(2s, [&] {
        warehouse.run("CREATE TRIGGER refuse BEFORE UPDATE ON job BEGIN SELECT RAISE(ABORT, 'refused'); END");
        set_states("job", {"b", "c"});
    });
    clock.at(10s, [&] { set_states("task", {"b"}); });
    clock.at(30s, [&] {
        CHECK(states_in_zipper("task") == Strings{"a", "b"});
        CHECK(log.released == 0);
        warehouse.run("DROP TRIGGER refuse");
    });
    const std::vector<TableResult> totals = follow_until(45s);

    CHECK(results ==
          Strings{"0 s: job first", "0 s: task first", "2 s: job failed", "7 s: job failed", "17 s: job failed"});
    CHECK(states_in_zipper("job") == Strings{"a", "b", "c"});
    CHECK(states_in_zipper("task") == Strings{"a", "b"});
    CHECK(totals.at(0).status == RunStatus::Ok);
    CHECK(log.released == 3);
}

TEST_CASE_METHOD(FollowedSite, "an outage of the log is waited out, with ever longer pauses") {
    clock.at(2s, [&] {
        log.is_down = true;
        set_states("job", {"b", "c"});
    });
    clock.at(70s, [&] { log.is_down = false; });
    follow_until(100s);

    REQUIRE(warnings.size() == 8);
    CHECK(warnings.at(2) == "log is down; trying again in 2 seconds");
    CHECK(warnings.at(7) == "log is down; trying again in 30 seconds");
    CHECK(states_in_zipper("job") == Strings{"a", "b", "c"});
}

TEST_CASE_METHOD(FollowedSite, "a table whose position was purged is compared, with a warning of what is missed") {
    clock.at(2s, [&] {
        set_states("job", {"b", "c"});
        log.purged = 2;
    });
    follow_until(5s);

    CHECK(states_in_zipper("job") == Strings{"a", "c"});
    REQUIRE(warnings.size() == 2);
    CHECK(warnings.at(0) == "job: purged; it is compared whole, and what came and went meanwhile is missed");
}

TEST_CASE_METHOD(FollowedSite, "a dropped table keeps its copy, and is followed again once it is created") {
    clock.at(2s, [&] { run_ddl("job", "DROP TABLE job"); });
    clock.at(70s, [&] {
        CHECK(warehouse.count("job") == 1);
        run_ddl("job", "CREATE TABLE job (id INT PRIMARY KEY, state TEXT); INSERT INTO job VALUES (1, 'b')");
    });
    clock.at(72s, [&] { set_states("job", {"c", "d"}); });
    follow_until(75s);

    CHECK(results ==
          Strings{"0 s: job first", "0 s: task first", "2 s: job failed", "62 s: job failed", "70 s: job full"});
    CHECK(states_in_zipper("job") == Strings{"a", "b", "c", "d"});
}

TEST_CASE_METHOD(FollowedSite, "a comparison waits until the stream has reached its exported snapshot") {
    log.exporter = this;
    clock.at(5s, [&] { run_with_notice("job", "UPDATE task SET state = state", {}); });
    clock.at(5500ms, [&] {
        set_states("job", {"b", "c"});
        run_ddl("task", "ALTER TABLE task ADD COLUMN owner TEXT");
        set_states("job", {"d"});
    });
    clock.at(6500ms, [&] { set_states("job", {"e", "f"}); });
    follow_until(9s);

    CHECK(results == Strings{"1 s: job first", "2 s: task first", "6 s: job full", "7 s: task full"});
    CHECK(states_in_zipper("job") == Strings{"a", "b", "c", "d", "e", "f"});
    CHECK(warehouse.count("task WHERE owner IS NULL") == 1);
}

TEST_CASE_METHOD(FollowedSite, "a table whose descriptor is added is followed without a restart") {
    descriptors.pop_back();
    clock.at(2s, [&] { descriptors.push_back({.name = "task"}); });
    clock.at(7s, [&] { set_states("task", {"b", "c"}); });
    follow_until(9s);

    CHECK(results == Strings{"0 s: job first", "5 s: task first"});
    CHECK(states_in_zipper("task") == Strings{"a", "b", "c"});
}

TEST_CASE_METHOD(FollowedSite, "a snapshot that may have lacked a commit is compared again, until one finds nothing") {
    log.shows_commits = Visibility::Unknown;
    clock.at(4s, [&] { source.run("INSERT INTO job VALUES (2, 'was waiting')"); });
    follow_until(6s);
    follow_until(90s);

    CHECK(warehouse.count("job") == 2);
    CHECK(results ==
          Strings{"0 s: job first", "0 s: task first", "12 s: job full", "12 s: task full", "24 s: job full"});
}

TEST_CASE_METHOD(FollowedSite, "a table is not compared while a snapshot would lack what the log has given it") {
    clock.at(2s, [&] {
        log.shows_commits = Visibility::NotYet;
        run_with_notice("job", "UPDATE job SET state = 'b'", {});
    });
    clock.at(30s, [&] {
        CHECK(results.size() == 2);
        log.shows_commits = Visibility::Shown;
    });
    follow_until(40s);
    CHECK(states_in_zipper("job") == Strings{"a", "b"});
}

}  // namespace
}  // namespace gmsync::contract
