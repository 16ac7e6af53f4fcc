#include "support/audited_site.hpp"
#include "support/sqlite_database.hpp"

using namespace support;

namespace {

json inspected(const Site& site, const std::string& table) {
    return entry_of(audit(site, {"inspect", "--table", table}), table);
}

/// Each finding as its severity and code.
Strings findings_of(const json& document, const std::string& table) {
    const json entry = entry_of(document, table);
    Strings found;
    for (const json& finding : entry.at("findings"))
        found.push_back(finding.at("severity").get<std::string>() + " " + finding.at("code").get<std::string>());
    return found;
}

}  // namespace

TEST_CASE_METHOD(Site, "inspect says how each table would be synced, and creates no warehouse") {
    create_jobs(*this, 10);
    source.run(R"(CREATE TABLE extra (a INT, b INT, updated_at DATETIME, PRIMARY KEY (b, a), KEY (updated_at));
                  CREATE TABLE user (id INT PRIMARY KEY, password TEXT); ANALYZE TABLE job)");
    const json document = audit(*this, {"inspect"});
    const json job = entry_of(document, "job");
    CHECK(job["kind"] == "history");
    CHECK(job["key"] == json{"id"});
    CHECK(job["cursor"] == "ctime");
    CHECK(job["estimated_rows"] == 10);
    CHECK(job["estimated_bytes"] > 0);
    CHECK(job["findings"].empty());
    const json extra = entry_of(document, "extra");
    CHECK(extra["described"] == false);
    CHECK(extra["key"] == json::array({"b", "a"}));
    CHECK(extra["cursor"] == "updated_at");
    CHECK(entry_of(document, "user")["excluded"] == json{"password"});
    CHECK(entry_of(document, "card")["present"] == false);
    CHECK_THAT(gmsync({"inspect"}).out, Contains("3 tables, 1 of them undescribed") && !Contains(reader_password));

    if (on_sqlite()) CHECK_FALSE(std::filesystem::exists(dynamic_cast<SqliteDatabase&>(warehouse).path()));
    CHECK(warehouse.tables().empty());
    environment.erase("GMSYNC_WAREHOUSE");
    CHECK(gmsync({"inspect"}).exit_code == 0);
    CHECK(names_in(home.path()).empty());
}

TEST_CASE_METHOD(SqliteSite, "inspect finds what would hinder a sync, and its remedies work") {
    source.run(R"(CREATE TABLE slow (id INT PRIMARY KEY, utime DATETIME); CREATE TABLE loose (id INT) ENGINE MyISAM;
                  CREATE TABLE renamed (id INT PRIMARY KEY); CREATE TABLE claimed (id INT); CREATE TABLE wrong (id INT))");
    describe("slow", R"({"cursor": "utime", "full_below_rows": 0})");
    describe("renamed", R"({"cursor": "utime", "watch": ["done_at"]})");
    describe("claimed", R"({"key": ["id"]})");
    describe("wrong", R"({"key": ["uid"]})");

    const json document = audit(*this, {"inspect"});
    CHECK(findings_of(document, "slow") == Strings{"warning unindexed"});
    CHECK(findings_of(document, "loose") == Strings{"note no_key", "note no_snapshots"});
    CHECK(findings_of(document, "renamed") == Strings{"warning missing_cursor", "note missing_column"});
    CHECK(findings_of(document, "claimed") == Strings{"note unenforced_key"});
    CHECK(findings_of(document, "wrong") == Strings{"blocker bad_descriptor"});
    CHECK(entry_of(document, "wrong")["findings"][0]["remedy"] == R"(correct "key" in wrong.json)");
    CHECK_THAT(gmsync({"inspect"}).out, Contains("warning: slow: there is no index on utime"));

    CHECK(gmsync({"inspect", "--check", "--table", "slow,loose"}).exit_code == 3);
    const std::string remedy = entry_of(document, "slow")["findings"][0]["remedy"];
    source.run(remedy.substr(remedy.find("ALTER")));
    CHECK(gmsync({"inspect", "--check", "--table", "slow,loose"}).exit_code == 0);
}

TEST_CASE_METHOD(SqliteSite, "missing rights are findings") {
    create_notes(*this);
    create_jobs(*this);
    source.run("CREATE TABLE memo (id INT PRIMARY KEY)");
    sync({"--all"});
    const std::string account = source.create_reader("narrow", {"note"});
    source.run(fmt::format("GRANT INSERT ON job TO {}@'127.0.0.1'", account));
    environment["GMSYNC_SOURCE"] = source.url_for(account + ":narrow", source.server().port());

    const json document = audit(*this, {"inspect", "--check"}, 3);
    CHECK(findings_of(document, "note") == Strings{});
    CHECK(findings_of(document, "job") == Strings{"blocker missing_rights"});
    CHECK(findings_of(document, "memo") == Strings{"blocker absent"});
    CHECK_THAT(gmsync({"inspect"}).out, Contains("blocker: job: ") && Contains("grant SELECT"));
}

TEST_CASE_METHOD(SqliteSite, "inspect --table adds columns, indexes and partitions") {
    source.run(R"(CREATE TABLE log (id INT PRIMARY KEY COMMENT '编号', body VARCHAR(9), KEY by_body (body, id))
                  COMMENT '日志' PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (10),
                                                          PARTITION high VALUES LESS THAN MAXVALUE))");
    const json log = inspected(*this, "log");
    CHECK(log["comment"] == "日志");
    CHECK(log["columns"] == R"j([{"name": "id", "type": "int", "nullable": false, "comment": "编号"},
                                 {"name": "body", "type": "varchar(9)", "nullable": true, "comment": ""}])j"_json);
    CHECK(log["indexes"] == R"([{"name": "PRIMARY", "kind": "primary", "columns": ["id"]},
                                {"name": "by_body", "kind": "plain", "columns": ["body", "id"]}])"_json);
    CHECK(each(log["partitions"], "name") == Strings{"low", "high"});
    CHECK_THAT(gmsync({"inspect", "--table", "log"}).out,
               Contains("编号") && Contains("by_body") && Contains("MAXVALUE"));
    CHECK_THAT(gmsync({"inspect", "--table", "lgo"}).err, Contains("'log'"));
}

TEST_CASE_METHOD(Site, "inspect tells what changed since the last sync, and what changes often") {
    create_notes(*this);
    CHECK(inspected(*this, "note")["synced_schema_hash"].is_null());
    sync();
    source.run("ALTER TABLE note MODIFY body TEXT FIRST");
    const json reordered = inspected(*this, "note");
    CHECK(reordered["schema_hash"] == reordered["synced_schema_hash"]);
    CHECK(reordered["changes"].empty());

    source.run("ALTER TABLE note ADD a INT, DROP body, MODIFY id BIGINT");
    const json changed = inspected(*this, "note");
    CHECK(changed["schema_hash"] != changed["synced_schema_hash"]);
    CHECK(changed["changes"] == json{"change_column:id:bigint", "new_column:a:int", "drop_column:body"});
    CHECK_THAT(gmsync({"inspect", "--table", "note"}).out, Contains("→ bigint, new column a int, dropped column body"));
    sync();
    CHECK(inspected(*this, "note")["synced_schema_hash"] == changed["schema_hash"]);

    source.run("ALTER TABLE note ADD b INT");
    sync();
    CHECK(findings_of(audit(*this, {"inspect"}), "note") == Strings{});
    source.run("ALTER TABLE note ADD c INT");
    sync();
    CHECK(findings_of(audit(*this, {"inspect"}), "note") == Strings{"warning changes_often"});
    pass(days(31));
    CHECK(findings_of(audit(*this, {"inspect"}), "note") == Strings{});

    const MysqlDatabase staging;
    const Outcome other = gmsync({"inspect", "--source", staging.url()});
    CHECK(other.exit_code == 2);
    CHECK_THAT(other.err, Contains(source.name()));
}

TEST_CASE_METHOD(SqliteSite, "--databases needs no database in the URL") {
    const std::string url = source_url();
    environment["GMSYNC_SOURCE"] = url.substr(0, url.rfind('/'));
    const Strings databases = audit(*this, {"inspect", "--databases"})["databases"];
    CHECK(std::count(databases.begin(), databases.end(), source.name()) == 1);

    const Outcome tables = gmsync({"inspect"});
    CHECK(tables.exit_code == 2);
    CHECK_THAT(tables.err, Contains("database"));

    environment["GMSYNC_SOURCE"] = url + "_mistyped";
    CHECK(audit(*this, {"inspect", "--databases"})["databases"] == json(databases));
    CHECK(gmsync({"inspect", "--databases", "--check"}).exit_code == 2);
}

TEST_CASE_METHOD(SqliteSite, "--write-descriptors writes files that sync, and overwrites none") {
    source.run(R"(CREATE TABLE 订单 (id INT PRIMARY KEY, utime DATETIME) COMMENT 'a "quoted" \\ remark';
                  CREATE TABLE plain (id INT); CREATE TABLE card (id INT PRIMARY KEY); INSERT INTO 订单 VALUES (1, NOW()))");
    write_file(folder / "drafts/plain.json", "// mine\n{}");
    const Outcome run = gmsync({"inspect", "--write-descriptors", "drafts"});
    CHECK(run.exit_code == 0);
    CHECK_THAT(run.err, Contains("wrote 1 descriptor to drafts, and left 1"));
    CHECK(names_in(folder / "drafts") == Strings{"plain.json", "订单.json"});
    CHECK(read_file(folder / "drafts/plain.json") == "// mine\n{}");

    environment["GMSYNC_TABLES_DIR"] = folder / "drafts";
    const json order = inspected(*this, "订单");
    CHECK(order["described"] == true);
    CHECK(order["cursor"] == "utime");
    CHECK(sync()["订单"].written == Written{.inserted = 1});
}
