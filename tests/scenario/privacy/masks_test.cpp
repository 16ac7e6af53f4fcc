#include "scenario/privacy/configured_site.hpp"

using namespace support;

namespace {

/// Has been archived in clear, and then given a policy.
struct SiteWithNewPolicy : Site {
    SiteWithNewPolicy() { prepare(); }
    explicit SiteWithNewPolicy(Engine engine) : Site(engine) { prepare(); }

    void expect_no_secrets() {
        for (const std::string& secret : member_secrets) {
            CAPTURE(secret);
            CHECK_FALSE(warehouse_holds(secret));
            if (on_sqlite()) CHECK_FALSE(files_hold(warehouse, secret));
            CHECK_THAT(gmsync({"events", "--table", "member"}).out + gmsync({"events", "--table", "login"}).out,
                       !Contains(secret));
        }
    }

    std::string clear_backup;

private:
    void prepare() {
        create_members(*this);
        CHECK_THAT(sync()["member"].warning_text, Contains("config.password (passwords)") && !Contains("secret"));
        pass(1h);
        source.run("UPDATE member SET level = 2, utime = NOW() WHERE mail IS NOT NULL; DELETE FROM login WHERE id = 1");
        sync();
        clear_backup = upkeep(*this, {"backup", "--dir", "backups"}).at("file");
        pass(1h);
        configure(*this, member_policy);
    }
};

struct SqliteSiteWithNewPolicy : SiteWithNewPolicy {
    SqliteSiteWithNewPolicy() : SiteWithNewPolicy(Engine::Sqlite) {}
};

}  // namespace

TEST_CASE_METHOD(SiteWithNewPolicy,
                 "a new policy opens no version and deletes nothing, and erase takes it to the past") {
    CHECK_THAT(gmsync({"status"}).out, Contains("member: older rows hold more than the policy allows"));
    if (GENERATE(true, false)) {
        audit(*this, {"verify"});
        for (const TableResult& table : sync().tables) CHECK(table.written.inserted + table.written.gone == 0);
        CHECK(warehouse.count("member_zip WHERE mail = 'zhangsan@example.com'") == 1);
        expect_strictly_sound(*this);
    }
    const Snapshot before = everything();
    CHECK(entry_of(upkeep(*this, {"erase", "--by-policy"}), "member").at("versions") >= 2);
    CHECK(everything() == before);

    upkeep(*this, {"erase", "--by-policy", "--yes"});
    expect_no_secrets();
    CHECK_THAT(gmsync({"status"}).out, !Contains("older rows"));
    for (const TableResult& table : sync().tables) CHECK(table.written == nothing);
    expect_strictly_sound(*this);
    CHECK(warehouse.count("member_zip") == 3);
    CHECK(warehouse.count("tag_zip") == 2);
    CHECK(warehouse.count("login") == 2);
    CHECK(warehouse.rows("SELECT m.mail, m.config, m.password FROM member_zip m JOIN login l ON l.phone = m.phone") ==
          Rows(2, {"z***@example.com", R"({"db": {"password": "***"}, "n": 1.50})", null}));
    CHECK(replay(events_of(*this, "member"), {"phone", "mail"}) ==
          warehouse.rows("SELECT phone, mail FROM member ORDER BY 1"));
}

TEST_CASE_METHOD(SqliteSiteWithNewPolicy,
                 "a change that comes with a change of masks, or with their lifting, is a version") {
    const auto versions = [&] { return warehouse.count("member_zip"); };
    source.run("UPDATE member SET mail = 'zhaoliu@example.com' WHERE mail IS NOT NULL");
    sync();
    CHECK(versions() == 4);
    configure(*this, R"("defaults": {"mask": {"phone": "hash", "mail": "hash"}})");
    CHECK_THAT(entry_of(upkeep(*this, {"erase", "--by-policy", "--yes"}, 1), "member").at("error"),
               Contains("gmsync sync --table member"));
    pass(1h);
    sync();
    configure(*this, "");
    pass(1h);
    sync();
    CHECK(versions() == 4);
    CHECK(warehouse.list("SELECT phone FROM member ORDER BY 1") == Strings{"13800138000", "13900139000"});
    CHECK(warehouse.count("tag_zip") == 2);
    expect_strictly_sound(*this);
}

TEST_CASE_METHOD(SqliteSiteWithNewPolicy,
                 "a restore from before the policy masks the live rows, and says what it cannot") {
    upkeep(*this, {"erase", "--by-policy", "--yes"});
    warehouse.run("DROP TABLE member; DROP TABLE member_zip; DROP TABLE login");
    upkeep(*this, {"restore", "--from", clear_backup, "--yes"});
    CHECK(warehouse.count("member WHERE phone LIKE '13_0013_000'") == 0);
    CHECK_THAT(gmsync({"status"}).out, Contains("member: older rows"));
    for (const TableResult& table : sync().tables) CHECK(table.written.inserted + table.written.gone == 0);
    upkeep(*this, {"erase", "--by-policy", "--yes"});
    expect_no_secrets();
    CHECK(warehouse.count("member_zip") == 3);
    expect_strictly_sound(*this);
}

TEST_CASE_METHOD(SqliteSiteWithNewPolicy, "neither a new mask nor a restored zipper reads as a change in the source") {
    const auto changes = [&] {
        return audit(*this, {"history", "changes", "--table", "member", "--from", "yesterday"}).at("rows").size();
    };
    configure(*this, R"("defaults": {"mask": {"mail": "partial"}})");
    const TableResult masked = sync()["member"];
    CHECK(masked.warned("beyond_policy"));
    CHECK_FALSE(masked.warned("schema_change"));
    const std::size_t real_changes = changes();
    upkeep(*this, {"erase", "--by-policy", "--yes"});
    warehouse.run("DROP TABLE member_zip");
    CHECK(try_sync().exit_code == 1);
    const Outcome restored = gmsync({"archive", "restore", "--from", clear_backup, "--yes"});
    CHECK_THAT(restored.out, Contains("member") && !Contains("login"));
    CHECK_THAT(gmsync({"status", "--check", "--quiet"}).out, Contains("member: it was restored or reset"));
    sync();
    CHECK(changes() == real_changes);
    CHECK_THAT(gmsync({"archive", "restore", "--from", folder.path()}).err, Contains("names a folder"));
}

TEST_CASE_METHOD(SqliteSite, "a mask that cannot be applied stops its table before anything is written") {
    create_members(*this);
    const auto [members, cause] = GENERATE(table<std::string, std::string>(
        {{R"({"defaults": {"mask": {"mail": "hash"}}})", "no key is set"},
         {R"({"mask_key_file": "lost.key", "defaults": {"mask": {"mail": "hash"}}})", "names does not exist"},
         {R"({"defaults": {"mask": {"utime": "redact"}}})", "needed as a time"},
         {R"({"defaults": {"mask": {"phone": "partial"}}})", R"({"phone": "hash"})"}}));
    write_file(folder / "gmsync.json", members);
    const Report report = try_sync();
    CHECK(report.exit_code == 1);
    CHECK_THAT(report["member"].error, Contains(cause));
    CHECK(report["login"].status == "ok");
    CHECK_FALSE(files_hold(warehouse, "zhangsan"));
    CHECK_THAT(entry_of(audit(*this, {"inspect", "--check"}, 3), "member").at("findings").dump(), Contains("blocker"));
}

TEST_CASE_METHOD(SqliteSiteWithNewPolicy,
                 "another key is refused, and a run without the site's settings keeps its policy") {
    sync();
    const Snapshot before = everything();
    environment["GMSYNC_MASK_KEY"] = "another";
    for (const Strings& command : {Strings{"sync"}, {"verify"}, {"archive", "erase", "--by-policy", "--yes"}}) {
        const Outcome refused = gmsync(command);
        CHECK(refused.exit_code == 2);
        CHECK_THAT(refused.err, Contains("not the one that"));
    }
    CHECK(everything() == before);

    environment["GMSYNC_MASK_KEY"] = "Jefe";
    std::filesystem::remove(folder / "gmsync.json");
    for (const TableResult& table : sync().tables) CHECK(table.written == nothing);
}

TEST_CASE_METHOD(SqliteSite,
                 "a new column waits for `columns` to allow it, and a pattern that matches nothing is told") {
    create_members(*this);
    describe("member", R"({"cursor": "utime", "columns": ["level", "nick*"], "exclude": ["pasword"]})");
    const Outcome quiet = gmsync({"sync", "--quiet", "--table", "member"});
    CHECK_THAT(quiet.err,
               Contains("'pasword' in \"exclude\" of member.json matches no column") && Contains("'password'"));
    audit(*this, {"inspect", "--check", "--table", "member"}, 3);
    source.run("ALTER TABLE member ADD nickname TEXT, ADD id_card TEXT");
    sync();
    CHECK_THAT(warehouse.columns("member"), Catch::Contains(Strings{"phone", "level", "utime", "nickname"}) &&
                                                !Catch::VectorContains(std::string("id_card")) &&
                                                !Catch::VectorContains(std::string("mail")));
}

TEST_CASE_METHOD(Site, "an unversioned column stays current, and opens no version") {
    source.run(R"(CREATE TABLE account (id INT PRIMARY KEY, name TEXT, last_login DATETIME, utime DATETIME);
                  INSERT INTO account VALUES (1, 'ann', NULL, NOW()))");
    describe("account", R"({"cursor": "utime", "unversioned": ["last_*"]})");
    sync();
    for (const char* change :
         {"last_login = NOW()", "last_login = NOW()", "name = 'anne', last_login = NOW()", "last_login = NOW()"}) {
        pass(1h);
        source.run(fmt::format("UPDATE account SET utime = NOW(), {}", change));
        CHECK(sync()["account"].written.updated == 1);
        expect_mirror("account");
    }
    CHECK(warehouse.list("SELECT name FROM account_zip ORDER BY start_time") == Strings{"ann", "anne"});
    expect_strictly_sound(*this);
}

TEST_CASE_METHOD(SqliteSite, "inspect names what looks sensitive without showing it, and one paste masks it") {
    create_members(*this);
    source.run(R"(CREATE TABLE sms (id INT PRIMARY KEY, label TEXT); INSERT INTO sms VALUES (1, 'call 13600136000'))");
    const std::string text = gmsync({"inspect", "--verbose"}).out;
    for (const std::string& secret : member_secrets) CHECK_THAT(text, !Contains(secret));
    CHECK_THAT(text, Contains(R"(sms.json: {"mask": {"label": "redact"}})"));

    const std::size_t start = text.find("  \"defaults\": {");
    configure(*this, text.substr(start, text.find("\n\n", start) - start));
    const json member = entry_of(audit(*this, {"inspect", "--check"}), "member");
    CHECK(member.at("suggested_mask").empty());
    CHECK(each(member.at("policy"), "column") == Strings{"config", "mail", "password", "phone"});
    CHECK(each(member.at("policy"), "from") == Strings(4, "defaults"));
    CHECK(sync()["member"].warning_codes.empty());
    for (const std::string& secret : member_secrets) CHECK_FALSE(files_hold(warehouse, secret));
    CHECK(warehouse.list("SELECT DISTINCT label FROM tag") == Strings{"vip"});

    source.run("ALTER TABLE member ADD contact TEXT DEFAULT 'lisi@example.com'");
    CHECK(sync()["member"].warned("sensitive_column"));
    CHECK_FALSE(sync()["member"].warned("sensitive_column"));
}
