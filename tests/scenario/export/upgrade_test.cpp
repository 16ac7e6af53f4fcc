// A site that release 1.0.0 has made and is following goes on under this build. `scripts/test --upgrade` builds 1.0.0.
#include "scenario/export/exported_site.hpp"
#include "scenario/follow/followed_postgres.hpp"

using namespace support;

namespace {

enum class Restart {
    AfterKill,  ///< 1.0.0's `follow` is killed before this build first runs
    AfterCron,  ///< it runs on while cron already starts this build
};

/// `follow` has `note` and `job`, and leaves `tag` to cron. A consumer, a lake and ClickHouse read the warehouse.
class UpgradedSite {
public:
    UpgradedSite(Installation& host, Database& source, Database& warehouse)
        : host_(host), source_(source), warehouse_(warehouse), this_build_(host.program) {
        REQUIRE(std::getenv("GMSYNC_TEST_RELEASED") != nullptr);
        released_ = std::getenv("GMSYNC_TEST_RELEASED");
        host.describe("note", R"({"cursor": "utime", "events": true})");
        host.describe("job", R"({"kind": "history", "cursor": "ctime", "created": "ctime", "retention": "35d"})");
        host.describe("tag", R"({"kind": "relation", "cursor": null})");
        source.run("CREATE TABLE tag (label VARCHAR(20)); INSERT INTO tag VALUES ('a'), ('a')");
        source.run("INSERT INTO job VALUES (1000, 'old', NOW() - INTERVAL '40' DAY)");
    }

    void play(Restart restart) {
        host_.program = released_;
        REQUIRE_THAT(host_.gmsync({"--version"}).out, Contains("1.0.0"));
        run({"sync"});
        start_following();
        edit_and_await();
        pass_on("whole");

        host_.program = this_build_;
        if (restart == Restart::AfterCron) {
            source_.run("INSERT INTO tag VALUES ('b')");
            run({"sync"});
            REQUIRE(format() == "2");
            edit_and_await();
            pass_on("changes");
            stop_cleanly(*follower_);
        } else {
            edit();
            follower_->signal(SIGKILL);
            follower_->wait();
        }
        edit();
        source_.run("DELETE FROM job WHERE id = 1000");
        start_following();
        edit_and_await();
        const Outcome followed = stop_cleanly(*follower_);
        for (const json& table : json::parse(followed.out).at("tables")) CHECK(table.at("warnings") == json::array());
        pass_on("changes");

        expect_nothing_lost();
        expect_no_way_back();
    }

private:
    Outcome run(const Strings& arguments) {
        Outcome outcome = host_.gmsync(arguments);
        INFO(fmt::format("{} {}\n{}{}", host_.program.string(), fmt::join(arguments, " "), outcome.err, outcome.out));
        REQUIRE(outcome.exit_code == 0);
        return outcome;
    }

    json ask(const Strings& arguments) { return json::parse(run(arguments + Strings{"--json"}).out); }
    std::string format() { return warehouse_.value("SELECT value FROM _gm_meta WHERE name = 'format'"); }

    void await(const std::string& what, const std::function<bool()>& condition) {
        wait_until(what, [&] {
            if (!follower_->running()) FAIL("follow has ended before " << what << ": " << follower_->wait().err);
            std::this_thread::sleep_for(20ms);
            return condition();
        });
    }

    void start_following() {
        follower_.emplace(host_.command({"follow", "--json", "--table", "note,job"}));
        await("both tables are followed", [&] {
            const json status = ask({"status"});
            return entry_of(status, "note").at("following") == true && entry_of(status, "job").at("following") == true;
        });
    }

    /// Each body overwrites the one before, so only the log has them all.
    void edit() {
        for (int i = 0; i < 20; ++i) {
            bodies_.push_back(fmt::format("edit {}", bodies_.size()));
            source_.run(fmt::format("UPDATE note SET body = '{}' WHERE id = 1", bodies_.back()));
            source_.run(fmt::format("INSERT INTO job VALUES ({}, 'done', NOW())", bodies_.size()));
        }
    }

    void edit_and_await() {
        edit();
        await("the edits are in the warehouse", [&] {
            return warehouse_.value("SELECT body FROM note WHERE id = 1") == bodies_.back() &&
                   warehouse_.count(fmt::format("job WHERE id = {}", bodies_.size())) == 1;
        });
    }

    /// Runs the exports and the consumer.
    void pass_on(const std::string& mode) {
        const std::int64_t new_edits = std::ssize(bodies_) - std::exchange(bodies_passed_on_, std::ssize(bodies_));
        for (Copy* copy : std::array<Copy*, 2>{&lake_, &clickhouse_}) {
            const json report = ask({"export", "--daily", "--to", copy->url()});
            INFO(report.dump());
            for (const char* name : {"note", "note_zip", "note_di", "job", "job_di", "tag"})
                CHECK(dataset_in(report, name).at("mode") == mode);
            // Each edit opens a version, and the first also closes one that was sent before.
            if (copy == &clickhouse_ && mode == "changes")
                CHECK(dataset_in(report, "note_zip").at("written") == new_edits + 1);
            for (const char* question :
                 {"SELECT id, body, _gm_id, _gm_seq FROM note", "SELECT id, body, dp, dt, _gm_id FROM note_zip",
                  "SELECT dt, id, body FROM note_di", "SELECT id, state, _gm_gone_reason, _gm_id, _gm_seq FROM job",
                  "SELECT label, dp, _gm_id FROM tag_zip"})
                CHECK(sorted_rows(copy->rows(question)) == sorted_rows(warehouse_.rows(question)));
        }
        consumed_ += run({"events", "--table", "note", "--consumer", "audit"}).out;
    }

    void expect_nothing_lost() {
        Strings versions;
        for (const Version& version : versions_of(warehouse_, "note", "body", "id = 1"))
            versions.push_back(version.value.value());
        CHECK(versions == bodies_);
        CHECK(warehouse_.count("job") == std::ssize(bodies_));
        CHECK(warehouse_.list("SELECT _gm_gone_reason FROM job WHERE _gm_gone_at IS NOT NULL") == Strings{"purged"});

        Strings announced;
        for (const json& event : json_lines(consumed_)) {
            if (event.contains("op") && event.at("after").at("id") == 1) announced.push_back(event["after"].at("body"));
        }
        CHECK(announced == bodies_);
        CHECK(consumed_ == run({"events", "--table", "note"}).out);

        for (const json& table : ask({"sync", "--full"}).at("tables")) CHECK(table.at("warnings") == json::array());
        run({"archive", "check"});
        run({"verify", "--strict"});
        run({"status", "--check"});
    }

    void expect_no_way_back() {
        REQUIRE(format() == "2");
        source_.run("UPDATE note SET body = 'unseen' WHERE id = 1");
        const Rows tables = warehouse_.contents("_gm_tables");
        host_.program = released_;
        for (const Strings& arguments : {Strings{"sync"}, Strings{"follow"}, Strings{"export", "--to", lake_.url()}}) {
            const Outcome refused = host_.gmsync(arguments);
            CHECK(refused.exit_code != 0);
            CHECK_THAT(refused.err, Contains("format 2"));
        }
        CHECK(warehouse_.contents("_gm_tables") == tables);
    }

    Installation& host_;
    Database& source_;
    Database& warehouse_;
    std::filesystem::path this_build_;
    std::filesystem::path released_;
    std::optional<Process> follower_;
    Lake lake_;
    Clickhouse clickhouse_;
    Strings bodies_{"note 1"};
    std::int64_t bodies_passed_on_ = 0;
    std::string consumed_;
};

}  // namespace

TEST_CASE_METHOD(FollowedSite, "a site that 1.0.0 follows by the binlog goes on, with nothing lost or sent twice") {
    source.run("CREATE TABLE job (id INT PRIMARY KEY, state VARCHAR(20), ctime DATETIME, KEY (ctime))");
    UpgradedSite(*this, source, warehouse).play(GENERATE(Restart::AfterKill, Restart::AfterCron));
}

TEST_CASE_METHOD(FollowedPostgres, "a site that 1.0.0 follows by a slot goes on, with nothing lost or sent twice") {
    source.run("CREATE TABLE job (id INT PRIMARY KEY, state VARCHAR(20), ctime timestamptz)");
    publish("job");
    UpgradedSite(*this, source, warehouse).play(GENERATE(Restart::AfterKill, Restart::AfterCron));
    CHECK(source.count("pg_replication_slots WHERE database = current_database()") == 1);
}
