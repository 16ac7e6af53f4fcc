#include "support/replicated_site.hpp"

using namespace support;

namespace {

/// `job` is kept for three days, and gets a row a day. The story ends at the present, so that `status` can judge it.
struct DailyJobs : ReplicatedSite {
    DailyJobs() {
        pass_on_both(-days(8));
        source.run(
            "CREATE TABLE job (id INT PRIMARY KEY, ctime DATETIME, KEY (ctime)); INSERT INTO job VALUES (1, NOW())");
        describe(
            "job",
            R"({"kind": "history", "cursor": "ctime", "created": "ctime", "retention": "3d", "full_below_rows": 0})");
        await_replica();
    }

    void next_day(int id) {
        pass_on_both(days(1));
        source.run(fmt::format(
            "INSERT INTO job VALUES ({}, NOW()); DELETE FROM job WHERE ctime < NOW() - INTERVAL 70 HOUR", id));
    }

    /// Rows 2 to 6 came and went while the replica was stopped.
    void expect_gap_over_lost_rows() {
        on_replica("START SLAVE");
        await_replica();
        CHECK(sync_table("job").warned("gap"));
        CHECK(warehouse.list("SELECT id FROM job ORDER BY id") == Strings{"1", "7", "8", "9"});
        const json gaps = entry_of(audit(*this, {"status", "--check"}, 3), "job").at("gaps");
        REQUIRE(gaps.size() == 1);
        CHECK(gaps[0].at("start") < now(-days(7) - 12h));
        CHECK(gaps[0].at("end") == source.value("SELECT ctime FROM job WHERE id = 7"));
    }
};

struct NotesAndJobs : ReplicatedSite {
    NotesAndJobs() {
        create_notes(*this);
        create_jobs(*this, 3);
        await_replica();
    }

    /// The archive is then of the primary, and the replica lacks its last changes.
    void leave_replica_behind() {
        on_replica("STOP SLAVE");
        source.run(
            R"(UPDATE note SET body = 'new', utime = NOW() WHERE id = 1; INSERT INTO note VALUES (4, 'added', NOW());
                      INSERT INTO job VALUES (4, 'done', NOW() - INTERVAL 1 MINUTE))");
        address.redirect(primary.port());
        sync({"--full"});
        address.redirect(replica.port());
    }

    void expect_all_well() {
        for (const TableResult& table : sync().tables) CHECK(table.warning_text.empty());
        audit(*this, {"status", "--check"});
    }
};

}  // namespace

TEST_CASE_METHOD(DailyJobs, "a stalled replica warns, goes stale, and leaves a gap over what its primary purged") {
    // MariaDB tells any account that its applier is stopped.
    if (!is_mariadb() || GENERATE(true, false)) grant_replica_status();
    CHECK(sync_table("job").warning_text.empty());
    on_replica("STOP SLAVE SQL_THREAD");
    for (int id = 2; id <= 9; ++id) {
        next_day(id);
        CHECK(sync_table("job").warning_codes == Strings{"replica_behind"});
    }
    const json stalled = entry_of(audit(*this, {"status", "--check"}, 3), "job");
    CHECK(each(stalled.at("findings"), "code") == Strings{"stale"});
    CHECK(each(stalled.at("warnings"), "code") == Strings{"replica_behind"});
    CHECK(stalled.at("lag_seconds") > 7 * 86400);
    CHECK(each(audit(*this, {"inspect", "--check"}, 3).at("findings"), "code") == Strings{"replica_behind"});
    expect_gap_over_lost_rows();
}

TEST_CASE_METHOD(DailyJobs, "late rows prove a lag that the account cannot see, and inspect names the grant") {
    const json findings = audit(*this, {"inspect"}).at("findings");
    REQUIRE(each(findings, "code") == Strings{"replica_lag_unknown"});
    sync();
    CHECK_THAT(gmsync({"status"}).out, Contains("own lag is not included"));

    // A delayed replica's threads keep running.
    on_replica("STOP SLAVE; CHANGE MASTER TO MASTER_DELAY = 86400000; START SLAVE");
    for (int id = 2; id <= 9; ++id) {
        next_day(id);
        sync();
    }
    on_replica("STOP SLAVE; CHANGE MASTER TO MASTER_DELAY = 0");
    expect_gap_over_lost_rows();

    const std::string remedy = findings[0].at("remedy");
    source.run(remedy.substr(remedy.find("GRANT")));
    await_replica();
    // MySQL's parallel applier reports its lag a moment late.
    wait_until("inspect finds nothing", [&] { return audit(*this, {"inspect"}).at("findings").empty(); });
}

TEST_CASE_METHOD(NotesAndJobs, "a replica behind the checkpoint changes nothing, and the primary goes on as before") {
    leave_replica_behind();
    // In MariaDB these take the sequence numbers of the transactions that the replica lacks.
    for (int times = GENERATE(0, 4); times > 0; --times) on_replica("ANALYZE TABLE " + source.name() + ".note");
    const Snapshot before = archive();
    const Report refused = try_sync({"--full"});
    CHECK(refused.exit_code == 1);
    CHECK_THAT(refused["note"].error, Contains("behind the archive: it is at ") && Contains("--accept-source --force"));
    CHECK(refused["job"].status == "failed");
    CHECK(archive() == before);
    CHECK_THAT(gmsync({"status", "--check", "--quiet"}).out, Catch::StartsWith("job, note: its last run failed"));
    audit(*this, {"status", "--check"}, 3);

    address.redirect(primary.port());
    CHECK(sync({"--full"})["note"].written == nothing);
    CHECK(archive() == before);
    expect_all_well();
}

TEST_CASE_METHOD(NotesAndJobs, "a restored site only adds history rows until it is accepted, which is recorded") {
    leave_replica_behind();
    promote_replica();
    MysqlDatabase restored(replica, source.name());
    restored.run("INSERT INTO job VALUES (4, 'after the restore', NOW()), (5, 'after the restore', NOW())");

    for (const Strings& flags : {Strings{}, {"--force"}, {"--accept-source"}}) CHECK(try_sync(flags).exit_code == 1);
    CHECK(warehouse.list("SELECT state FROM job WHERE id > 3 AND _gm_gone_at IS NULL ORDER BY _gm_id") ==
          Strings{"done", "after the restore", "after the restore"});
    CHECK(warehouse.value("SELECT body FROM note WHERE id = 1") == "new");

    CHECK(sync({"--accept-source", "--force"})["job"].warned("gap"));
    CHECK(warehouse.list("SELECT table_name FROM _gm_upkeep WHERE action = 'accept_source' ORDER BY 1") ==
          Strings{"job", "note"});
    CHECK(warehouse.list("SELECT state FROM job WHERE _gm_gone_at IS NOT NULL") == Strings{"done"});
    CHECK(warehouse.value("SELECT body FROM note WHERE id = 1") == "note 1");
    CHECK(sync()["job"].written == nothing);
    audit(*this, {"verify", "--strict"});
}

TEST_CASE_METHOD(NotesAndJobs, "a restored primary stays refused after its own writes have passed the checkpoint") {
    promote_replica();
    address.redirect(primary.port());
    sync();
    reset_log(primary);
    source.run("DELETE FROM note WHERE id = 3");
    // A server's start is known only to a few seconds.
    wait_until("a restart will show", [&] {
        return std::stoi(primary.administer("SHOW GLOBAL STATUS LIKE 'Uptime'").at(0).at(1).value()) > 5;
    });
    primary.restart();
    MysqlDatabase restored(primary, source.name());
    CHECK(try_sync().exit_code == 1);

    for (int n = 0; n < 50; ++n) restored.run(fmt::format("UPDATE note SET body = 'write {}' WHERE id = 1", n));
    CHECK_THAT(try_sync()["note"].error, Contains("put back") && Contains("--accept-source --force"));
    CHECK(warehouse.count("note") == 3);
    sync({"--accept-source", "--force"});
    CHECK(sync()["note"].written == nothing);
    CHECK(warehouse.count("note") == 2);
}

TEST_CASE_METHOD(NotesAndJobs, "a reset log is no restore just because one table's newest row was deleted") {
    promote_replica();
    address.redirect(primary.port());
    sync();
    reset_log(primary);
    source.run("DELETE FROM job WHERE id = 1");
    CHECK(sync_table("job").warning_codes == Strings{"rows_deleted"});
}

TEST_CASE_METHOD(NotesAndJobs, "an idle primary, a reset log and a normal failover raise no alarm") {
    grant_replica_status();
    expect_all_well();
    pass_on_both(2h);
    expect_all_well();
    CHECK(entry_of(audit(*this, {"status"}), "job").at("data_as_of") >= now(-1min));

    address.redirect(primary.port());
    source.run("UPDATE note SET body = 'new', utime = NOW() WHERE id = 1");
    expect_all_well();
    await_replica();

    // Its old settings may be left behind, and then its own writes show that it is the primary.
    on_replica(GENERATE("STOP SLAVE", "STOP SLAVE; RESET SLAVE ALL"));
    address.redirect(replica.port());
    MysqlDatabase promoted(replica, source.name());
    promoted.run("INSERT INTO job VALUES (4, 'done', NOW())");
    expect_all_well();
    expect_all_well();

    promote_replica();
    if (is_mariadb()) replica.administer("SET GLOBAL gtid_slave_pos = ''");
    reset_log(replica);
    promoted.run("INSERT INTO job VALUES (5, 'done', NOW() + INTERVAL 1 SECOND)");
    expect_all_well();
    CHECK(warehouse.count("job") == 5);
}

TEST_CASE_METHOD(NotesAndJobs, "follow warns of a stalled replica, and its tables' lag grows") {
    source.run(fmt::format("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO '{}'@'127.0.0.1'", reader));
    grant_replica_status();
    sync();
    on_replica("STOP SLAVE SQL_THREAD");
    Process follower = start({"follow"});
    const auto note = [&] { return entry_of(audit(*this, {"status"}), "note"); };
    wait_until("a heartbeat has passed", [&] {
        std::this_thread::sleep_for(200ms);
        return note().at("lag_seconds") > 7;
    });
    CHECK(note().at("following") == true);
    CHECK(each(note().at("warnings"), "code") == Strings{"replica_behind"});

    on_replica("START SLAVE");
    wait_until("it is current again", [&] {
        std::this_thread::sleep_for(200ms);
        return note().at("warnings").empty();
    });
    follower.signal(SIGTERM);
    CHECK_THAT(follower.wait().err, Contains("not applying its primary's changes"));
}

TEST_CASE_METHOD(NotesAndJobs, "follow does not stream under an old descriptor because a replica was behind") {
    source.run(fmt::format("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO '{}'@'127.0.0.1'", reader));
    await_replica();
    on_replica("STOP SLAVE");
    source.run("INSERT INTO note VALUES (4, 'added', NOW())");
    address.redirect(primary.port());
    const auto note = [&] { return entry_of(audit(*this, {"status"}), "note"); };
    sync();
    {
        Process first = start({"follow", "--table", "note"});
        wait_until("it has a position", [&] { return note().at("following") == true; });
    }

    address.redirect(replica.port());
    describe("note", R"({"cursor": "utime", "exclude": ["body"]})");
    Process follower = start({"follow", "--table", "note"});
    wait_until("the comparison is held back", [&] { return note().at("status") == "failed"; });
    CHECK_THAT(note().at("error"), Contains("behind the archive"));
    source.run("INSERT INTO note VALUES (5, 'a secret', NOW())");
    on_replica("START SLAVE");
    await_replica();
    std::this_thread::sleep_for(1s);
    follower.signal(SIGTERM);
    follower.wait();
    CHECK_FALSE(warehouse_holds("a secret"));
}

TEST_CASE_METHOD(NotesAndJobs, "follow takes a stopped replica that is written to for the new primary") {
    source.run(fmt::format("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO '{}'@'127.0.0.1'", reader));
    grant_replica_status();
    on_replica("STOP SLAVE");
    sync();
    const auto is_warned_of = [&] {
        std::this_thread::sleep_for(200ms);
        return !entry_of(audit(*this, {"status"}), "note").at("warnings").empty();
    };
    REQUIRE(is_warned_of());
    Process follower = start({"follow"});
    MysqlDatabase promoted(replica, source.name());
    int id = 3;
    wait_until("it is taken for the primary", [&] {
        promoted.run(fmt::format("INSERT INTO job VALUES ({}, 'done', NOW())", ++id));
        return !is_warned_of();
    });
}
