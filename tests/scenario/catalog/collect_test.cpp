#include "scenario/catalog/catalog_site.hpp"

using namespace support;

TEST_CASE_METHOD(CatalogSite, "the catalog is collected, changed and kept in ordinary archived tables") {
    bi.create_partitioned_table("visit");
    CHECK(collect() == Strings{"bi ok 3 +3 ~0 -0"});
    CHECK(warehouse.list("SELECT name FROM catalog_table ORDER BY name") == Strings{"card", "note", "visit"});
    CHECK(warehouse.value("SELECT comment FROM catalog_column WHERE comment IS NOT NULL") == "卡片标题");
    CHECK(warehouse.count("catalog_partition") == 3);

    CHECK(collect() == Strings{"bi ok 3 +0 ~0 -0"});
    CHECK(last_collection[0]["described"] == 0);

    bi.sql().run(
        "ALTER TABLE card MODIFY title VARCHAR(20) COMMENT '卡片标题', ADD owner BIGINT; DROP TABLE note, visit");
    CHECK(collect() == Strings{"bi ok 1 +0 ~1 -2"});
    const Strings expected{"TABLE_ALTER card change_column:title:varchar(20) new_column:owner:bigint",
                           "TABLE_DROP note", "TABLE_DROP visit"};
    CHECK(changes() == expected);
    CHECK(warehouse.count("catalog_column") == 3);
    CHECK(warehouse.count("catalog_partition") == 0);

    Strings events;
    std::istringstream lines(gmsync({"events", "--table", "catalog", "--from", "4"}).out);
    for (std::string line; std::getline(lines, line);) events.push_back(in_one_line(json::parse(line)));
    CHECK_THAT(events, Catch::UnorderedEquals(expected));
    audit(*this, {"archive", "check"});
    audit(*this, {"status", "--check"});
    CHECK(audit(*this, {"history", "show", "--table", "catalog_table", "--gone"}).at("rows").size() == 2);
}

TEST_CASE_METHOD(SqliteCatalogSite, "row counts and the order of columns are kept, and are no change") {
    collect();
    bi.sql().run(R"(INSERT INTO card SELECT seq, 'a' FROM seq_1_to_7; ANALYZE TABLE card;
                    ALTER TABLE note MODIFY body TEXT FIRST)");
    CHECK(collect() == Strings{"bi ok 2 +0 ~0 -0"});
    CHECK(warehouse.value("SELECT row_count FROM catalog_table WHERE name = 'card'") == "7");
    CHECK(each(audit(*this, {"catalog", "show", "note"}).at("columns"), "name") == Strings{"body", "id"});
    CHECK(warehouse.count("catalog_table_zip") == 2);
    CHECK(warehouse.count("catalog_column_zip") == 4);
    CHECK(gmsync({"events", "--table", "catalog", "--from", "3"}).out.empty());
}

TEST_CASE_METHOD(SqliteCatalogSite, "every table is described again daily, and with --full") {
    collect();
    collect({"--full"});
    CHECK(last_collection[0]["described"] == 2);
    set_host_clock(25h);
    CHECK(collect() == Strings{"bi ok 2 +0 ~0 -0"});
    CHECK(last_collection[0]["described"] == 2);
}

TEST_CASE_METHOD(SqliteCatalogSite, "a system that fails keeps its catalog, and stops no other") {
    HiveStandIn dw;
    dw.create_partitioned_table("orders");
    dw.create_table("secret");
    add_system("dw", dw.settings());
    configure("/catalog/dw/priority", "high");
    CHECK(collect({"--dry-run"}) == Strings{"dw ok 0 +0 ~0 -0", "bi ok 0 +0 ~0 -0"});
    CHECK(collect() == Strings{"dw ok 2 +2 ~0 -0", "bi ok 2 +2 ~0 -0"});

    dw.forbid("secret");
    CHECK(collect({"--system", "dw"}) == Strings{"dw ok 2 +0 ~0 -0"});
    CHECK(last_collection[0]["unseen"] == 1);

    add_system("dw", dw.unreachable_settings());
    bi.create_table("later");
    CHECK(collect({}, 1) == Strings{"bi ok 3 +1 ~0 -0", "dw failed 2 +0 ~0 -0"});
    CHECK(warehouse.count("catalog_partition") == 3);
    CHECK(changes().empty());
    CHECK(audit(*this, {"catalog", "log", "dw", "--check"}, 3).at("warnings").at(0).at("code") == "stale");
    audit(*this, {"catalog", "log", "bi", "--check"});
    set_host_clock(26h);
    collect({}, 1);
    CHECK_THAT(audit(*this, {"status", "--check"}, 3).dump(), Contains("the system dw was last collected whole at"));
    configure("/catalog", {{"bi", json::parse(bi.settings())}});
    audit(*this, {"status", "--check"});
    CHECK_THAT(gmsync({"catalog", "show", "orders"}).err, Contains("no longer has the system dw"));
}

TEST_CASE_METHOD(SqliteCatalogSite, "a mistyped URL drops nothing, and a mistyped pattern is told") {
    CataloguedSqlite app;
    app.create_table("task");
    add_system("app", app.settings());
    configure("/catalog/bi/include", {"bi." + bi.database() + ".card", "cmr.*"});
    CHECK(collect() == Strings{"app ok 1 +1 ~0 -0", "bi ok 1 +1 ~0 -0"});
    CHECK(each(last_collection[1]["warnings"], "code") == Strings{"unmatched_pattern"});

    const CataloguedSqlite other;
    add_system("app", other.settings());
    CHECK(collect({"--system", "app"}, 1) == Strings{"app failed 1 +0 ~0 -0"});
    CHECK(collect({"--system", "app", "--accept-source"}) == Strings{"app ok 0 +0 ~0 -1"});
}

TEST_CASE_METHOD(SqliteCatalogSite,
                 "a forgotten table of the catalog is filled again, and pruning invents no creation") {
    set_host_clock(-days(5));
    collect();
    set_host_clock(-days(4));
    bi.add_column("card", "owner");
    collect();
    set_host_clock(0s);
    collect();
    audit(*this, {"archive", "forget", "--table", "catalog_column", "--yes"});
    collect();
    CHECK(warehouse.count("catalog_column") == 5);

    audit(*this, {"archive", "prune", "--older-than", "2d", "--yes"});
    const json log = audit(*this, {"catalog", "log", bi.database()});
    CHECK(log.at("events").empty());
    CHECK_THAT(log.at("warnings").dump(), Contains("archive prune"));
}

TEST_CASE_METHOD(SqliteCatalogSite, "a table that is excluded later is not taken for dropped") {
    configure("/catalog/bi/include", {"*.card"});
    CHECK(collect() == Strings{"bi ok 1 +1 ~0 -0"});
    configure("/catalog/bi/include", {"*.*"});
    configure("/catalog/bi/exclude", {"*.c*"});
    CHECK(collect() == Strings{"bi ok 2 +1 ~0 -0"});
}

TEST_CASE_METHOD(SqliteCatalogSite, "the catalog shares a warehouse with a source, and a backup has both") {
    environment["GMSYNC_SOURCE"] = source_url();
    create_notes(*this);
    collect();
    sync({"--all"});
    bi.add_column("card", "owner");
    CHECK(collect() == Strings{"bi ok 2 +0 ~1 -0"});
    sync();
    expect_mirror("note");
    audit(*this, {"verify"});
    CHECK(audit(*this, {"archive", "copy", "--to", "sqlite:copy.db"}).at("tables").size() == 5);
    CHECK(changes({"--warehouse", "sqlite:copy.db"}) == changes());
}

TEST_CASE_METHOD(SqliteCatalogSite, "a wrong entry of the catalog is refused by name") {
    const auto [entry, cause] = GENERATE(table<const char*, const char*>({
        {R"({"url": "redis://127.0.0.1:1"})", "redis"},
        {R"({"uri": "hive://127.0.0.1:1"})", "uri"},
        {R"({"url": "hive://127.0.0.1:1?colour=red"})", "colour"},
        {R"({"url": "hive://127.0.0.1:1", "schema_registry": "http://127.0.0.1:1"})", "schema_registry"},
    }));
    add_system("odd", entry);
    const Outcome refused = gmsync({"catalog", "collect"});
    CHECK(refused.exit_code == 2);
    CHECK_THAT(refused.err, Contains(cause));
}

TEST_CASE_METHOD(MysqlSite, "a first collection refuses a warehouse that is the source, also where the zone is set") {
    write_file(folder / "gmsync.json",
               json{{"timezone", "+08:00"}, {"catalog", {{"bi", {{"url", source_url()}}}}}}.dump());
    environment["GMSYNC_WAREHOUSE"] = source.url();
    CHECK(gmsync({"catalog", "collect"}).exit_code == 2);
    CHECK(source.tables().empty());
}

TEST_CASE_METHOD(SqliteCatalogSite, "the catalog's commands take a span, a list and --quiet as the others do") {
    CHECK(collect({"--system", "bi，"}).size() == 1);
    bi.sql().run("DROP TABLE note");
    collect();
    CHECK(changes({"--to", "now"}) == Strings{"TABLE_DROP note"});
    CHECK(changes({"--to", "3d ago"}).empty());
    CHECK_THAT(gmsync({"catalog", "show", "card", "--quiet"}).out, Contains("卡片标题"));
    CHECK_THAT(gmsync({"catalog", "collect", "bi"}).err, !Contains("--table"));
    CHECK_THAT(audit(*this, {"history", "report", "--month", "this"}).dump(), !Contains("catalog_"));
}

TEST_CASE_METHOD(SqliteCatalogSite, "watch fills a table of the catalog that was forgotten") {
    collect();
    audit(*this, {"archive", "forget", "--table", "catalog_column", "--yes"});
    const Process watcher = start({"catalog", "watch"});
    wait_until("the columns are back", [&] {
        return gmsync({"history", "show", "--table", "catalog_column"}).out.find("title") != std::string::npos;
    });
    CHECK(warehouse.count("catalog_column") == 4);
}
