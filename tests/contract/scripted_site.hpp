#pragma once

#include "contract/adapters.hpp"
#include "contract/faulty_ports.hpp"
#include "contract/rows.hpp"
#include "contract/scripted_log.hpp"
#include "engine/follow/follow.hpp"
#include "messages/wording.hpp"
#include "support/sqlite_database.hpp"

// `follow` runs here on real databases, against a scripted log and clock, so that minutes of it take no time.
namespace gmsync::contract {

using namespace std::chrono_literals;
using support::Strings;

/// A source whose clock is the script's.
class ScriptedSource final : public FaultySource {
public:
    ScriptedSource(std::unique_ptr<Source> inner, Steps& steps, std::function<Instant()> now)
        : FaultySource(std::move(inner), steps, {}), now_(std::move(now)) {}

    SourceClock clock() override { return {now_()}; }

    std::unique_ptr<Snapshot> open(const std::string& table) override {
        return std::make_unique<FaultySnapshot>(inner_->open(table), steps_, clock());
    }

private:
    std::function<Instant()> now_;
};

/// Has the tables `job` and `task`, each with the row (1, 'a').
class FollowedSite : public SnapshotExporter {
public:
    FollowedSite() {
        source.run("PRAGMA journal_mode = WAL");
        for (const std::string& table : tables_)
            source.run(fmt::format("CREATE TABLE {0} (id INT PRIMARY KEY, state TEXT); INSERT INTO {0} VALUES (1, 'a')",
                                   table));
    }

    /// Runs a statement that changes row 1, and logs it.
    void change(const std::string& table, const std::string& statement) {
        const std::string select = "SELECT * FROM " + table + " WHERE id = 1";
        const support::Rows before = source.rows(select);
        source.run(statement);
        log.transactions.push_back({table, source_time(), before, source.rows(select)});
    }

    /// Inserts a row and logs it.
    void insert(const std::string& table, int id) {
        source.run(fmt::format("INSERT INTO {} (id) VALUES ({})", table, id));
        log.transactions.push_back({table, source_time(), {}, row_of(table, id)});
    }

    void remove(const std::string& table, int id) {
        log.transactions.push_back({table, source_time(), row_of(table, id), {}});
        source.run(fmt::format("DELETE FROM {} WHERE id = {}", table, id));
    }

    void make_job_history(Retention retention = {}) {
        descriptors.front() = {.name = "job", .kind = TableKind::History, .retention = retention};
    }

    /// Runs `sync --full` on `job`, as cron might beside `follow`.
    void sync_job() {
        const SyncRequest request{.descriptors = descriptors, .selection = {{"job"}}, .options = {.full = true}};
        REQUIRE(sync(request, ports()).at(0).status == RunStatus::Ok);
    }

    void set_states(const std::string& table, const Strings& states) {
        for (const std::string& state : states) change(table, fmt::format("UPDATE {} SET state = '{}'", table, state));
    }

    /// Runs a statement of which the log has only a notice.
    void run_with_notice(const std::string& table, const std::string& statement, LogNotice notice) {
        source.run(statement);
        log.transactions.push_back({.table = table, .time = source_time(), .notice = std::move(notice)});
    }

    void run_ddl(const std::string& table, const std::string& statement) {
        run_with_notice(table, statement, {.kind = LogNotice::Kind::Altered});
    }

    std::vector<TableResult> follow_until(Duration end) {
        const auto note_result = [&](const TableResult& result) {
            const auto second = std::chrono::floor<std::chrono::seconds>(clock.elapsed()).count();
            results.push_back(
                fmt::format("{} s: {} {}", second, result.table, result.error ? "failed" : name_of(*result.mode)));
            gap_warnings += std::ranges::count(result.warnings, WarningCode::Gap, &Warning::code);
        };
        return follow({.descriptors = descriptors, .retry_pauses = {0ms, 0ms}},
                      {.sync = ports(),
                       .log = log,
                       .descriptors = [&] { return descriptors; },
                       .should_stop = [&] { return clock.elapsed() >= end; },
                       .on_result = note_result,
                       .on_warning = [&](const Message& warning) { warnings.push_back(in_words(warning)); },
                       .on_following = [](std::size_t) {},
                       .clock = clock});
    }

    Strings states_in_zipper(const std::string& table) {
        return warehouse.list("SELECT state FROM " + table + "_zip ORDER BY start_time");
    }

    /// Takes a second, as a server does that waits for its open transactions.
    std::optional<ConsistentSnapshot> export_snapshot(const KeepWaiting& /*keep_waiting*/) override {
        clock.sleep(1s);
        const auto open = std::make_shared<std::map<std::string, std::unique_ptr<Snapshot>>>();
        for (const std::string& table : tables_) (*open)[table] = exporters_.emplace_back(connect())->open(table);
        return ConsistentSnapshot{log.position(),
                                  [open](const std::string& table) { return std::move(open->at(table)); }};
    }

    support::SqliteDatabase source;
    support::SqliteDatabase warehouse;
    ScriptedClock clock;
    ScriptedLog log{clock};
    Strings results;  ///< each comparison and each failure, with its time
    Strings warnings;
    std::int64_t gap_warnings = 0;
    std::vector<TableSpec> descriptors{{.name = "job"}, {.name = "task"}};

private:
    SyncPorts ports() {
        return {.source = [&] { return connect(); },
                .warehouse = [&] { return warehouse_at<SqliteEndpoint>(endpoint_of(warehouse)); }};
    }

    support::Rows row_of(const std::string& table, int id) {
        return source.rows(fmt::format("SELECT * FROM {} WHERE id = {}", table, id));
    }

    [[nodiscard]] Instant source_time() const { return Zone().instant(at("2026-03-01")) + clock.elapsed(); }

    std::unique_ptr<Source> connect() {
        return std::make_unique<ScriptedSource>(source_at<SqliteEndpoint>(endpoint_of(source)), steps_,
                                                [this] { return source_time(); });
    }

    Strings tables_{"job", "task"};
    Steps steps_;
    std::vector<std::unique_ptr<Source>> exporters_;
};

}  // namespace gmsync::contract
