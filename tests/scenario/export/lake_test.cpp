#include "scenario/export/exported_site.hpp"
#include "scenario/export/hard_values.hpp"
#include "support/released_site.hpp"

using namespace support;
namespace fs = std::filesystem;

namespace {

struct LakeSite : SqliteExportedSite {
    /// The files that an export writes or removes, without the marks in their names. None may change under its name.
    Strings files_changed_by_export() {
        const auto before = lake.files();
        // A second name keeps each inode from being used again.
        const TempFolder kept;
        for (const auto& [name, inode] : before) fs::create_hard_link(lake.path() / name, kept / std::to_string(inode));
        export_to(lake);
        const auto after = lake.files();
        std::set<std::string> changed;
        for (const auto* side : {&before, &after}) {
            for (const auto& [name, inode] : *side) {
                if (before.contains(name) && after.contains(name)) {
                    CHECK(before.at(name) == after.at(name));
                } else {
                    changed.insert(name.substr(0, name.rfind('-')) + ".parquet");
                }
            }
        }
        return {changed.begin(), changed.end()};
    }

    std::string day(int from_now = 0) { return now(days(from_now)).substr(0, 10); }

    Lake lake;
};

}  // namespace

TEST_CASE_METHOD(LakeSite, "only the partitions that changed are written again") {
    export_to(lake);
    CHECK((fs::status(lake.path()).permissions() & fs::perms::others_all) == fs::perms::none);
    CHECK(files_changed_by_export().empty());

    const std::string born = source.value("SELECT DATE(ctime) FROM job WHERE id = 4");
    change("UPDATE job SET state = 'again' WHERE id = 4; INSERT INTO job VALUES (11, 'undated', NULL)");
    CHECK(files_changed_by_export() ==
          Strings{"job/dt=" + born + "/part-00000.parquet", "job/dt=__HIVE_DEFAULT_PARTITION__/part-00000.parquet"});

    change("DELETE FROM note WHERE id = 1; DELETE FROM job WHERE id = 4");
    CHECK(files_changed_by_export() == Strings{"job/dt=" + born + "/part-00000.parquet", "note/part-00000.parquet",
                                               "note_zip/dp=ACTIVE/dt=4712-12-31/part-00000.parquet",
                                               "note_zip/dp=EXPIRED/dt=" + day() + "/part-00000.parquet"});
    const std::string expired = "note_zip/dp=EXPIRED/dt=" + day();
    upkeep(*this, {"prune", "--older-than", "1d", "--yes"});
    CHECK(files_changed_by_export() ==
          Strings{"job/dt=" + born + "/part-00000.parquet", expired + "/part-00000.parquet"});
    CHECK(names_in(lake.path() / "note_zip") == Strings{"dp=ACTIVE"});
    CHECK_THAT(gmsync({"export", "--to", lake.url(), "--ddl"}).out,
               Contains("ALTER TABLE `note_zip` DROP IF EXISTS PARTITION (dp='EXPIRED', dt='" + day() + "');"));
    expect_same(lake);
}

TEST_CASE_METHOD(LakeSite, "a day without changes adds only that day's full table") {
    export_to(lake, {"--daily"});
    CHECK(names_in(lake.path()) == Strings{"_gmsync", "job", "note", "note_df", "note_di", "note_zip"});
    change("DO 0");
    CHECK(files_changed_by_export() == Strings{"note_df/dt=" + day() + "/part-00000.parquet"});
}

TEST_CASE_METHOD(LakeSite, "a first export of many days gives each day's full table") {
    change("UPDATE note SET body = 'one' WHERE id > 2");
    change("DELETE FROM note WHERE id = 3; UPDATE note SET body = NULL WHERE id > 4", days(2));
    change("UPDATE note SET body = 'replaced within its day' WHERE id > 6", 0s);
    change("INSERT INTO note VALUES (3, 'back', NOW()); UPDATE note SET body = 'three' WHERE id % 2 = 0", days(3));
    export_to(lake, {"--daily"});
    const std::string daily_full = "SELECT dt, id, body FROM note_df";
    CHECK(sorted_rows(lake.rows(daily_full)) == sorted_rows(warehouse.rows(daily_full)));
    CHECK(names_in(lake.path() / "note_df").size() >= 7);
}

TEST_CASE_METHOD(LakeSite, "a large master table is kept in several files, of which a change rewrites one") {
    warehouse.run(
        "UPDATE _gm_tables SET state = replace(replace(state, '\"last_row_id\":10,', '\"last_row_id\":249999,'), "
        "'\"last_version_id\":10,', '\"last_version_id\":249999,') WHERE table_name = 'note'");
    change("INSERT INTO note VALUES (11, 'far', NOW()), (12, 'far', NOW())");
    export_to(lake);
    change("DELETE FROM note WHERE id = 11");
    CHECK(files_changed_by_export() == Strings{"note/part-00001.parquet",
                                               "note_zip/dp=ACTIVE/dt=4712-12-31/part-00001.parquet",
                                               "note_zip/dp=EXPIRED/dt=" + day() + "/part-00000.parquet"});
    expect_same(lake);
}

TEST_CASE_METHOD(Site, "values keep their types and every digit in Parquet") {
    create_hard_values(*this);
    Lake lake;
    const json report = entry_of(audit(*this, {"export", "--to", lake.url()}), "sample");
    CHECK(lake.rows(exact_numbers) == exact_number_rows());
    CHECK(
        lake.rows(
            R"(SELECT f::DOUBLE, born, seen, stamp::VARCHAR, span, hex(bytes), "名 字", _gm_raw FROM sample ORDER BY id)") ==
        Rows{{"1.2345677614212036", "4712-12-31", "9999-12-31 23:59:59.999999", "2038-01-19 03:14:07.999999+00",
              "838:59:59.0", "00FF80", "观远😀", null},
             {"-3.4028234663852886e+38", "1960-02-29", "1000-01-01 00:00:00.5", "1970-01-01 00:00:01+00", "-00:00:00.5",
              "", "", null},
             Row(8),
             {null, null, null, null, null, null, null, R"({"born":"0000-00-00"})"}});
    CHECK(lake.rows("SELECT DISTINCT typeof(huge), typeof(d38), typeof(d65), typeof(f), typeof(seen) FROM sample") ==
          Rows{{"DECIMAL(20,0)", "DECIMAL(38,10)", "VARCHAR", "FLOAT", "TIMESTAMP"}});
    CHECK(each(report.at("warnings"), "code") == Strings{"raw_value", "raw_value"});

    source.run("DELETE FROM sample WHERE id = 1");
    sync({"--table", "sample"});
    CHECK(gmsync({"export", "--to", lake.url(), "--daily", "--quiet"}).err.empty());
}

TEST_CASE_METHOD(LakeSite, "a full disk leaves the last export whole, and the next one carries on") {
    export_to(lake);
    const auto before = lake.files();
    change("INSERT INTO note SELECT 100 + n, CONCAT(SHA2(n, 512), SHA2(-n, 512)), NOW() FROM " + numbers(1, 2000) +
           "; UPDATE job SET state = 'again' WHERE id = 1");
    Command cramped = command({"export", "--to", lake.url(), "--table", "note"});
    cramped.file_limit = 200'000;
    // The limit is meant for the lake, so the warehouse is spared the writing of its bookmark.
    warehouse.run("UPDATE _gm_bookmarks SET reached = reached + 1");
    const Outcome failed = Process(cramped).wait();
    CHECK(failed.exit_code == 1);
    CHECK_THAT(failed.err, Contains("note: ") && Contains("disk has room"));
    CHECK(lake.files() == before);
    CHECK(names_in(lake.path() / "_gmsync") == Strings{"_lake.json", "job.json", "note.json", "note_zip.json"});
    export_to(lake);
    expect_same(lake);
}

TEST_CASE_METHOD(LakeSite, "an export that stops while it moves files in leaves nothing stray") {
    export_to(lake);
    change("INSERT INTO job VALUES (11, 'undated', NULL), (12, 'new', NOW())");
    const fs::path stray = lake.path() / "job/dt=__HIVE_DEFAULT_PARTITION__";
    const fs::path obstacle = lake.path() / ("job/dt=" + day());
    write_file(obstacle, "");
    CHECK_THAT(entry_of(export_to(lake, {}, 1), "job").at("error"), Contains("Not a directory"));
    CHECK(names_in(stray).size() == 1);

    fs::remove(obstacle);
    change("UPDATE job SET ctime = NOW() WHERE id = 11");
    export_to(lake);
    CHECK(lake.rows("SELECT id FROM job WHERE id = 11").size() ==
          warehouse.rows("SELECT id FROM job WHERE id = 11").size());
    expect_same(lake);
}

TEST_CASE_METHOD(LakeSite, "a lost file is written again, and other people's files are never touched") {
    write_file(lake.path() / "note/mine.csv", "1");
    const json refused = export_to(lake, {}, 1);
    CHECK_THAT(entry_of(refused, "note").at("error"), Contains("did not write"));
    CHECK(entry_of(refused, "job").at("status") == "ok");
    CHECK(names_in(lake.path() / "note") == Strings{"mine.csv"});

    fs::remove_all(lake.path() / "note");
    fs::remove_all(lake.path() / "job" / names_in(lake.path() / "job").front());
    CHECK(dataset_in(export_to(lake), "job").at("written") == 1);
    expect_same(lake);
}

TEST_CASE_METHOD(LakeSite, "without DuckDB an export says what to install, and all else works") {
    environment["GMSYNC_DUCKDB"] = folder / "missing.so";
    const Outcome refused = gmsync({"export", "--to", lake.url()});
    CHECK(refused.exit_code == 2);
    CHECK_THAT(refused.err, Contains("install libduckdb.so"));
    CHECK_FALSE(fs::exists(lake.path()));

    source.run("CREATE TABLE `订单/x` (id INT PRIMARY KEY)");
    sync({"--all"});
    CHECK_THAT(
        gmsync({"export", "--to", lake.url(), "--ddl", "--location", "hdfs://nn/ods/"}).out,
        Contains("LOCATION 'hdfs://nn/ods/note_zip';\nMSCK REPAIR TABLE `note_zip`;") && Contains("`t_______x_"));
}

TEST_CASE_METHOD(SqliteSite, "a lake that 1.0.0 made keeps its files' names, and --daily repeats its history tables") {
    Lake lake;
    fs::copy(restore_release(*this, 1) / "lake", lake.path(), fs::copy_options::recursive);
    warehouse.run("UPDATE _gm_bookmarks SET reader = " + literal(lake.url()) + " WHERE reader = 'parquet:/lake'");
    CHECK(dataset_in(audit(*this, {"export", "--to", lake.url(), "--daily", "--restart"}), "job_di").at("rows") > 0);
    CHECK(names_in(lake.path() / "member") == Strings{"part-00000.parquet"});
}

TEST_CASE_METHOD(LakeSite, "an old copy of the lake that is put back doubles no row") {
    export_to(lake);
    const TempFolder backup;
    fs::copy(lake.path(), backup.path(), fs::copy_options::recursive);
    change("UPDATE note SET body = 'edited'");
    export_to(lake);
    fs::copy(backup.path(), lake.path(), fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    export_to(lake);
    expect_same(lake);
}

TEST_CASE_METHOD(LakeSite, "another warehouse's refused export changes no setting of the lake") {
    export_to(lake);
    sync({"--warehouse", "sqlite:other.db"});
    audit(*this, {"export", "--warehouse", "sqlite:other.db", "--to", lake.url() + "?hive=2"}, 1);
    CHECK(rows_written(export_to(lake)) == 0);
}
