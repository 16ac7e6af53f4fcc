#pragma once

#include "support/archive_commands.hpp"

namespace support {

/// Has been synced daily for five days, and has every kind of table and record: the master `note`, the keyless relation
/// `tag`, the history `job` without a zipper, and the history `task` with one. Both histories keep three days.
struct LivedInSite : Site {
    LivedInSite() { prepare(); }
    explicit LivedInSite(Engine warehouse_engine) : Site(warehouse_engine) { prepare(); }

    /// Each table gains, changes and loses rows.
    void pass_a_day() {
        pass(days(1));
        ++day;
        source.run(fmt::format(R"(
            INSERT INTO note (id, body, utime) VALUES ({0}, 'note {0}', NOW()), ({1}, 'note {1}', NOW());
            UPDATE note SET body = 'day {2}', utime = NOW() WHERE id IN (1, {0} - 10);
            DELETE FROM note WHERE id = {1} - 20 AND id > 1;
            INSERT INTO tag VALUES ('day {2}'), ('day {2}'); DELETE FROM tag WHERE label = CONCAT('day ', {2} - 2);
            INSERT INTO job VALUES ({0}, 'job {0}', NOW()), ({1}, 'job {1}', NOW());
            UPDATE task SET state = CONCAT('done ', id), utime = NOW() WHERE state = 'running';
            INSERT INTO task VALUES ({0}, 'running', NOW(), NOW()), ({1}, 'failed', NOW(), NOW());
            DELETE FROM job WHERE ctime < NOW() - INTERVAL 60 HOUR; DELETE FROM task WHERE ctime < NOW() - INTERVAL 60 HOUR)",
                               10 * day, 10 * day + 1, day));
    }

    void live(int count) {
        for (int i = 0; i < count; ++i) {
            pass_a_day();
            sync();
        }
    }

    /// Returns the URL of the new backup.
    std::string take_backup(int exit_code = 0) const {
        return "sqlite:" + upkeep(*this, {"backup", "--dir", "backups"}, exit_code).at("file").get<std::string>();
    }

    /// PostgreSQL drops the views along with a table, and the others leave them behind.
    void drop_table(const std::string& name) {
        warehouse.run("DROP TABLE " + name + (on_postgres() ? " CASCADE" : ""));
    }

    void drop_indexes(const std::string& table) {
        for (const std::string& index : indexes_of(table))
            warehouse.run("DROP INDEX " + index + (on_mysql() ? " ON " + table : ""));
    }

    /// A table that is made again has its columns in another order, so this sorts them by name.
    static Rows by_column_name(Database& database, const std::string& table) {
        Strings columns = database.columns(table);
        std::ranges::sort(columns);
        Rows rows = database.rows(fmt::format("SELECT {} FROM {}", fmt::join(columns, ", "), table));
        std::ranges::sort(rows);
        return rows;
    }

    Snapshot records() {
        Snapshot all = archive();
        for (auto& [table, rows] : all) rows = by_column_name(warehouse, table);
        return all;
    }

    void expect_whole() const {
        upkeep(*this, {"check"});
        audit(*this, {"verify", "--strict"});
    }

    int day = 0;

private:
    void prepare() {
        pass(-days(14));
        source.run(R"(CREATE TABLE note (id INT PRIMARY KEY, body TEXT, utime DATETIME);
                      CREATE TABLE tag (label VARCHAR(20));
                      CREATE TABLE job (id INT PRIMARY KEY, state TEXT, ctime DATETIME);
                      CREATE TABLE task (id INT PRIMARY KEY, state TEXT, ctime DATETIME, utime DATETIME);
                      INSERT INTO note VALUES (1, 'first', NOW()), (2, 'never changes', NOW()))");
        describe("note", R"({"cursor": "utime", "events": true})");
        describe("tag", R"({"kind": "relation"})");
        describe(
            "job",
            R"({"kind": "history", "cursor": "ctime", "created": "ctime", "retention": "3d", "zipper": false, "events": true})");
        describe("task",
                 R"({"kind": "history", "cursor": "utime", "created": "ctime", "retention": "3d", "zipper": true})");
        live(3);
        source.run("ALTER TABLE note ADD mood TEXT");
        live(2);
    }
};

inline json restore(const Site& site, const std::string& copy, const Strings& options = {}, int exit_code = 0) {
    return upkeep(site, Strings{"restore", "--from", copy, "--yes"} + options, exit_code);
}

struct SqliteLivedInSite : LivedInSite {
    SqliteLivedInSite() : LivedInSite(Engine::Sqlite) {}
};

}  // namespace support
