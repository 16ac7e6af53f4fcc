#include "contract/every_step.hpp"
#include "support/sqlite_database.hpp"

// The engine on every warehouse: neither a fault nor a lack of memory may change what a run comes to.
namespace gmsync::contract {
namespace {

/// What happens to the table `job` between its first load, on 2 March, and the run under test.
struct Story {
    TableKind kind;
    std::string changes;  ///< none: the first load is itself under test
    std::string_view now = "2026-03-02 01:00";
    bool has_zipper = true;
};

const std::string recent_changes =
    "UPDATE job SET note = 'changed', utime = '2026-03-02 00:30:00' WHERE id % 3 = 0;"
    "INSERT INTO job VALUES (0, 1, 'new', '2026-03-02 00:40:00', '2026-03-02 00:40:00');";

const Story first_load{TableKind::Master, ""};
const Story recent_rows{TableKind::History, recent_changes};
const Story purging{TableKind::History,
                    "UPDATE job SET ctime = '2026-03-20 00:00:00', note = 'id reused' WHERE id % 4 = 0;"
                    "DELETE FROM job WHERE ctime < '2026-03-20'",
                    "2026-03-21"};
const Story purging_by_index{TableKind::History, purging.changes + "; CREATE INDEX by_age ON job (ctime)", purging.now,
                             false};
const Story schema_change{TableKind::Master,
                          recent_changes +
                              "ALTER TABLE job RENAME TO old;"
                              "CREATE TABLE job (id INT PRIMARY KEY, size TEXT, owner TEXT, ctime DATETIME, "
                              "utime DATETIME);"
                              "INSERT INTO job SELECT id, iif(id % 3 = 0, 'big', size), 'li', ctime, utime FROM old "
                              "WHERE id <> 1; DROP TABLE old"};

/// Even a few rows take several batches, spill their partitions, and are too many to keep for a second pass.
constexpr Budget tiny{
    .batch = {.rows = 3}, .queued_batches = 1, .chunk_bytes = 1, .spool_memory_bytes = 0, .spool_disk_bytes = 0};

/// Holds a source as it is before and after a story, and a warehouse of each kind.
class Replay : public SteppedWarehouse {
public:
    void tell(const Story& story, int rows) {
        story_ = story;
        for (support::Database* site : {&before_, &after_}) {
            site->run(fmt::format(
                "CREATE TABLE job (id INT PRIMARY KEY, size INT, note TEXT, ctime DATETIME, utime DATETIME);"
                "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {}) "
                "INSERT INTO job SELECT i, i * 10, 'job ' || i, t, t "
                "FROM (SELECT i, datetime('2026-03-01', i || ' seconds') AS t FROM n)",
                rows));
        }
        after_.run(story.changes);
    }

    /// Puts the warehouse where it stood before the run under test.
    void reset() {
        start_afresh();
        Steps steps;
        if (!story_.changes.empty()) REQUIRE(run_on(before_, "2026-03-02", steps, {}).status == RunStatus::Ok);
    }

    TableResult run(Steps& steps, const Budget& budget) { return run_on(after_, story_.now, steps, budget); }

    /// Returns what an undisturbed run does.
    std::string fail_every_step_of(const Story& story) {
        tell(story, 6);
        std::optional<TableResult> undisturbed;
        fail_every_step({.reset = [&] { reset(); },
                         .run =
                             [&](Steps& steps) {
                                 const TableResult result = run(steps, tiny);
                                 CHECK((result.status == RunStatus::Ok) == !result.error);
                                 if (!undisturbed) undisturbed = result;
                                 return result.error;
                             },
                         .retries_every_step = true});
        return summary(undisturbed.value());
    }

    static std::string summary(const TableResult& result) {
        if (result.error) return in_words(*result.error);
        return fmt::format("{}: {} inserted, {} updated, {} gone", name_of(result.mode.value()), result.counts.inserted,
                           result.counts.updated, result.counts.gone);
    }

private:
    TableResult run_on(const support::Database& site, std::string_view now, Steps& steps, const Budget& budget) {
        const TableSpec job{.name = "job",
                            .kind = story_.kind,
                            .cursor = "utime",
                            .created = "ctime",
                            .retention = {Retention::Kind::Fixed, 7 * one_day},
                            .full_below_rows = 0,
                            .zipper = story_.has_zipper,
                            .events = story_.kind == TableKind::Master};
        try {
            return sync_in_steps(
                       {.descriptors = {job}, .budget = budget}, site, now, [&] { return connect(); }, steps)
                .at(0);
        } catch (const Error& error) {
            return {.status = RunStatus::Failed, .error = error};
        }
    }

    Story story_;
    support::SqliteDatabase before_;
    support::SqliteDatabase after_;
};

TEST_CASE_METHOD(Replay, "a first load ends the same whichever step fails") {
    CHECK(fail_every_step_of(first_load) == "first: 6 inserted, 0 updated, 0 gone");
}

TEST_CASE_METHOD(Replay, "an incremental run ends the same whichever step fails") {
    CHECK(fail_every_step_of(recent_rows) == "incremental: 1 inserted, 2 updated, 0 gone");
}

TEST_CASE_METHOD(Replay, "a whole comparison with a purge ends the same whichever step fails") {
    CHECK(fail_every_step_of(purging) == "full: 1 inserted, 0 updated, 6 gone");
    CHECK(database->count("job") == 7);
    CHECK(database->count("_gm_gaps") == 1);
}

TEST_CASE_METHOD(Replay, "a purge that is written while the source is read ends the same whichever step fails") {
    CHECK(fail_every_step_of(purging_by_index) == "full: 1 inserted, 0 updated, 6 gone");
    CHECK(database->count("job WHERE _gm_gone_reason = 'purged'") == 6);
    CHECK(database->count("_gm_gaps") == 1);

    // Each attempt marks the rows in one call and inserts in another, and the first marks although its read fails.
    reset();
    Steps steps("read 1", Outage::Passing);
    run(steps, tiny);
    CHECK(steps.taken().contains("apply 3"));
}

TEST_CASE_METHOD(Replay, "a schema change ends the same whichever step fails") {
    CHECK(fail_every_step_of(schema_change) == "full: 1 inserted, 5 updated, 1 gone");
    CHECK(database->rows("SELECT size, note, owner FROM job WHERE id = 3") == Rows{{"big", "job 3", "li"}});
}

TEST_CASE_METHOD(Replay, "a run ends the same whether its rows stay in memory, spill, or are read again") {
    tell(*GENERATE(&first_load, &recent_rows, &purging, &purging_by_index, &schema_change), 600);
    reset();
    Steps usual;
    const TableResult expected_result = run(usual, {});
    const Archive expected = archive();
    REQUIRE(expected_result.status == RunStatus::Ok);
    CHECK_FALSE(usual.taken().contains("read 2"));

    for (const bool has_disk : {true, false}) {
        CAPTURE(has_disk);
        Budget budget = tiny;
        budget.batch.rows = 97;
        budget.spool_disk_bytes = has_disk ? UINT64_MAX : 0;
        reset();
        Steps steps;
        CHECK(summary(run(steps, budget)) == summary(expected_result));
        CHECK((archive() == expected));
        CHECK(steps.taken().contains("read 2") == (!has_disk && expected_result.mode == Mode::Full));
    }
}

TEST_CASE_METHOD(Replay, "a table that outgrows the spool is read only once if only recent rows have changed") {
    tell({TableKind::History, recent_changes + "DELETE FROM job WHERE id BETWEEN 1 AND 10", "2026-03-04"}, 9000);
    reset();
    Steps usual;
    const std::string expected_summary = summary(run(usual, {}));
    const Archive expected = archive();
    CHECK(expected_summary == "full: 1 inserted, 2997 updated, 10 gone");

    reset();
    Steps steps;
    CHECK(summary(run(steps, {.batch = {.rows = 97}, .spool_memory_bytes = 0, .spool_disk_bytes = 600'000})) ==
          expected_summary);
    CHECK((archive() == expected));
    CHECK_FALSE(steps.taken().contains("read 2"));
}

}  // namespace
}  // namespace gmsync::contract
