#include <random>

#include "support/audited_site.hpp"
#include "support/followed_site.hpp"

using namespace support;

namespace {

/// Changes a few items at random, and knows what their zipper must then hold.
class ItemChanges {
public:
    ItemChanges(Database& source, unsigned seed) : source_(source), random_(seed) {
        for (int id = 1; id <= items; ++id) set(id, {"first", 0, "kept"});
    }

    void make(int count) {
        std::string statements = "BEGIN;";
        for (int change = 0; change < count; ++change) statements += next_statement() + ";";
        source_.run(statements + "COMMIT");
    }

    /// Each version is its body, its views, and what it has in the dropped column.
    std::map<int, Strings> versions;

    static constexpr int items = 6;

private:
    struct Item {
        std::string body;
        int views;
        std::string dropped;
    };

    void set(int id, const Item& item) {
        live_[id] = item;
        versions[id].push_back(fmt::format("{} {} {}", item.body, item.views, item.dropped));
    }

    std::string next_statement() {
        const int id = 1 + static_cast<int>(random_() % items);
        const std::string body = fmt::format("change{}", ++changes_);
        if (!live_.contains(id)) {
            set(id, {body, 0, "NULL"});
            return fmt::format("INSERT INTO item VALUES ({}, '{}', 0, '')", id, body);
        }
        const Item item = live_.at(id);
        const auto choice = random_() % 12;
        // The first item is never deleted, so that it keeps its dropped value through all of its versions.
        if (choice == 0 && id > 1) {
            live_.erase(id);
            return fmt::format("DELETE FROM item WHERE id = {}", id);
        }
        if (choice < 5) {
            versions[id].pop_back();
            set(id, {item.body, item.views + 1, item.dropped});
            return fmt::format("UPDATE item SET views = views + 1 WHERE id = {}", id);
        }
        set(id, {body, item.views, item.dropped});
        return fmt::format("UPDATE item SET body = '{}' WHERE id = {}", body, id);
    }

    Database& source_;
    std::mt19937 random_;
    std::map<int, Item> live_;
    int changes_ = 0;
};

Strings versions_in(Database& warehouse, int id) {
    Strings found;
    for (const Row& row :
         warehouse.rows(fmt::format("SELECT body, views, old FROM item_zip WHERE id = {} ORDER BY start_time", id)))
        found.push_back(fmt::format("{} {} {}", *row[0], *row[1], row[2].value_or("NULL")));
    return found;
}

}  // namespace

TEST_CASE_METHOD(FollowedSite, "a backlog keeps each version of rows that change many times") {
    const bool has_events = GENERATE(true, false);
    CAPTURE(has_events);
    describe("item", fmt::format(R"({{"unversioned": ["views"], "events": {}}})", has_events));
    source.run(
        "CREATE TABLE item (id INT PRIMARY KEY, body TEXT, views INT, padding TEXT, old TEXT);"
        "INSERT INTO item SELECT n, 'first', 0, '', 'kept' FROM " +
        numbers(1, 300));
    sync();
    source.run("ALTER TABLE item DROP COLUMN old");
    start_following("item");
    stop_following();

    // The padding makes the backlog long enough to be sorted, and a change of key cannot be sorted past.
    ItemChanges changes(source, 24);
    for (const char letter : {'a', 'b', 'c'}) {
        changes.make(100);
        source.run(fmt::format("UPDATE item SET padding = REPEAT('{}', 12000) WHERE id > 100", letter));
        if (letter == 'c') source.run("UPDATE item SET id = 301 WHERE id = 300");
    }
    changes.make(100);
    source.run("INSERT INTO item VALUES (999, 'the end', 0, '')");
    start_following("item");
    await_mirror("item");
    CHECK_THAT(stop_following().err, !Contains("warning"));

    for (const auto& [id, expected] : changes.versions) CHECK(versions_in(warehouse, id) == expected);
    CHECK(warehouse.count("item_zip WHERE id > 100") == 4 * 200 + 2);
    expect_sound_zipper("item");
    audit(*this, {"verify", "--strict"});
    if (has_events) expect_replay_to_equal_source(*this, "item");
}

TEST_CASE_METHOD(FollowedSite, "a history row may be rewound, go and return within one transaction") {
    describe("task", R"({"kind": "history", "cursor": "ctime", "created": "ctime", "watch": ["finished"],
                         "zipper": true, "events": true})");
    source.run("CREATE TABLE task (id INT PRIMARY KEY, state VARCHAR(20), ctime DATETIME, finished DATETIME)");
    start_following("task");
    source.run(R"(BEGIN; SET @made = NOW() - INTERVAL 1 HOUR;
        INSERT INTO task VALUES (1, 'new', @made, NULL), (2, 'new', @made, NULL);
        UPDATE task SET state = 'running';
        UPDATE task SET state = 'done', finished = NOW() - INTERVAL 1 MINUTE;
        UPDATE task SET state = 'rewound', finished = NULL WHERE id = 1;
        UPDATE task SET state = 'again' WHERE id = 1;
        DELETE FROM task WHERE id = 2;
        INSERT INTO task VALUES (2, 'back', @made, NOW());
        UPDATE task SET state = 'back for good' WHERE id = 2;
        COMMIT)");
    await_mirror("task");
    stop_following();

    CHECK(warehouse.rows("SELECT id, state, _gm_gone_reason FROM task ORDER BY id, _gm_id") ==
          Rows{{"1", "done", "rewound"}, {"1", "again", null}, {"2", "back for good", null}});
    CHECK(warehouse.list("SELECT state FROM task_zip ORDER BY id, start_time") ==
          Strings{"new", "running", "done", "rewound", "again", "new", "running", "done", "back", "back for good"});
    expect_replay_to_equal_source(*this, "task");
    audit(*this, {"verify", "--strict"});
}
