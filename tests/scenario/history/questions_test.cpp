#include "scenario/history/asked_site.hpp"

using namespace support;

TEST_CASE_METHOD(AskedSite, "the archive answers with no source, and with the names of that time") {
    const Snapshot before = everything();
    const auto show = [&](const Strings& arguments, const Strings& members) {
        return lines_of(ask(*this, Strings{"show", "--table"} + arguments), members);
    };

    INFO("`show` of a history table has the purged rows too, oldest first");
    CHECK(show({"task"}, {"task_id", "_gm_gone_reason", "names/ds_id", "names/u_id"}) ==
          Strings{"t0 purged 薪酬明细 安娜", "t1 purged 薪酬明细 安娜", "t2 purged 薪酬明细 安娜",
                  "t3 null 薪酬汇总 安娜", "t4 deleted 薪酬汇总 安娜", "t5 null 薪酬汇总 安娜"});
    CHECK(show({"task", "--gone"}, {"task_id"}) == Strings{"t0", "t1", "t2", "t4"});
    CHECK(show({"task", "--match", "STATE=FAILED"}, {"task_id"}) == Strings{"t1"});
    CHECK(show({"task", "--match", "task_id=t2"}, {"task_id"}) == Strings{"t2"});
    CHECK(show({"task", "--match", "task_id=T2"}, {"task_id"}).empty());
    CHECK(show({"task", "--from", after_day[0], "--to", after_day[2]}, {"task_id"}) == Strings{"t1", "t2"});
    CHECK(show({"task", "--from", after_day[4]}, {"task_id"}) == Strings{"t5"});
    CHECK(show({"task", "--as-of", after_day[3]}, {"task_id"}) == Strings{"t1", "t2", "t3"});
    CHECK(show({"task", "--match", "state=DONE", "--limit", "2"}, {"task_id"}) == Strings{"t0", "t2"});

    INFO("`show` of other tables reads their zippers");
    CHECK(show({"access", "--as-of", after_day[1]}, {"names/p_id", "level", "names/ds_id"}) ==
          Strings{"Bo OWNER 薪酬明细"});
    CHECK(show({"access", "--as-of", after_day[2]}, {"names/ds_id"}) == Strings{"薪酬汇总"});
    CHECK(show({"access"}, {"level"}).empty());
    CHECK(show({"access", "--gone"}, {"level", "_gm_gone_reason"}) == Strings{"OWNER removed"});

    const json changes = ask(*this, {"changes", "--from", after_day[0], "--to", after_day[5]});
    CHECK(lines_of(changes, {"table", "op", "label", "actor_name"}) ==
          Strings{"access added 薪酬明细 · Bo null", "dataset changed 薪酬汇总 Bo", "dataset added =1+1 安娜",
                  "access removed 薪酬汇总 · Bo null", "person removed Bo null", "task removed 薪酬汇总 null"});
    CHECK(changes.at("warnings").empty());
    const json edit = changes.at("rows").at(1);
    CHECK(edit.at("key") == json{{"ds_id", payroll}});
    CHECK(edit.at("actor") == bo);
    CHECK(lines_of(changes.at("rows").at(0), {"column", "from", "to"}, "changes") == Strings{"level null OWNER"});
    const Strings edited = lines_of(edit, {"column", "from", "to", "from_name", "to_name"}, "changes");
    CHECK(Strings(edited.begin(), edited.begin() + 3) == Strings{"name 薪酬明细 薪酬汇总 null null",
                                                                 fmt::format("owner {} {} 安娜 Bo", ann, bo),
                                                                 "settings.keep.days 30 7 null null"});
    CHECK(lines_of(ask(*this, {"changes", "--from", after_day[1], "--to", after_day[2]}), {"label"}) ==
          Strings{"薪酬汇总"});
    CHECK(lines_of(ask(*this, {"changes", "--from", after_day[0], "--match", fmt::format("p_id={}", bo)}),
                   {"table", "op"}) == Strings{"access added", "access removed", "person removed"});

    const Strings story{"person p_id", "access p_id", "dataset owner", "access p_id", "person p_id"};
    CHECK(lines_of(ask(*this, {"trace", bo}), {"table", "column"}) == story);
    CHECK(lines_of(ask(*this, {"trace", "Bo"}), {"table"}) ==
          Strings{"person", "access", "dataset", "access", "person"});
    CHECK(lines_of(ask(*this, {"trace", "t1"}), {"table", "label", "row/state"}) == Strings{"task 薪酬明细 FAILED"});
    CHECK(lines_of(ask(*this, {"trace", "安娜", "--from", after_day[4]}), {"key/task_id"}) == Strings{"t5"});
    CHECK(ask(*this, {"trace", "x' OR '1' = '1"}).at("rows").empty());
    CHECK(everything() == before);
}

TEST_CASE_METHOD(SqliteAskedSite, "a terminal gets names first, ids on request, and lines that fit") {
    const std::string plain = read_answer(*this, {"changes", "--from", after_day[0]});
    CHECK_THAT(plain, Contains("name: 薪酬明细 → 薪酬汇总; owner: 安娜 → Bo; settings.keep.days: 30 → 7") &&
                          Contains("6 changes") && !Contains(bo));
    CHECK_THAT(read_answer(*this, {"changes", "--from", after_day[0], "--ids"}), Contains(fmt::format("Bo ({})", bo)));

    environment["COLUMNS"] = "50";
    const std::string narrow = read_answer(*this, {"show", "--table", "task"});
    std::istringstream lines(narrow.substr(0, narrow.find("\n\n")));
    for (std::string line; std::getline(lines, line);) {
        // Each of these Chinese characters takes three bytes and two places.
        const auto wide =
            std::ranges::count_if(line, [](char byte) { return static_cast<unsigned char>(byte) >= 0xE4; });
        CHECK(std::ssize(line) - wide <= 50);
    }
    CHECK_THAT(narrow, Contains("薪酬明细") && Contains("6 rows of task") && Contains("No room for"));
}

TEST_CASE_METHOD(SqliteAskedSite, "a CSV file has the ids beside the names, and no formula") {
    const std::string csv =
        read_answer(*this, {"show", "--table", "dataset", "--match", fmt::format("ds_id={}", orders), "--csv"});
    CHECK_THAT(csv, Contains("ds_id,name,owner,owner (name),settings,") &&
                        Contains(fmt::format("{},'=1+1,{},安娜,", orders, ann)));
}

TEST_CASE_METHOD(SqliteAskedSite, "`zipper` gives names too, and sends a table without one to `history`") {
    CHECK_THAT(gmsync({"zipper", "show", "--table", "access", "--as-of", after_day[1]}).out,
               Contains("薪酬明细 (") && Contains("Bo ("));
    CHECK_THAT(gmsync({"zipper", "diff", "--table", "access", "--from", after_day[0], "--to", after_day[1]}).out,
               Contains("(薪酬明细 · Bo)"));
    CHECK_THAT(gmsync({"zipper", "log", "--table", "dataset", "--match", fmt::format("ds_id={}", payroll)}).out,
               Contains(fmt::format("+ owner: Bo ({})", bo)));
    CHECK_THAT(gmsync({"zipper", "show", "--table", "task"}).err, Contains("gmsync history show --table task"));
}

TEST_CASE_METHOD(SqliteAskedSite, "an answer says where the archive does not reach") {
    const auto warnings = [&](const Strings& question) {
        return lines_of(ask(*this, question), {"code", "message"}, "warnings");
    };
    CHECK_THAT(warnings({"show", "--table", "task", "--from", "2020-01-01"}).at(0),
               Contains("incomplete the archive of task reaches back only to"));
    CHECK_THAT(warnings({"changes", "--from", "2020-01-01", "--table", "access"}).at(0),
               Contains("the changes to access are known only from"));

    CHECK_THAT(warnings({"show", "--table", "access", "--as-of", "2020-01-01"}).at(0),
               Contains("what access held at 2020-01-01 23:59 is not known"));

    pass(days(6));
    CHECK_THAT(warnings({"trace", "t5", "--table", "task", "--from", after_day[4]}).at(0),
               Contains("task was last synced at"));
    source.run("DELETE FROM task; INSERT INTO task (task_id, ctime) VALUES ('late', NOW())");
    environment["GMSYNC_SOURCE"] = source_url();
    sync();
    CHECK_THAT(warnings({"show", "--table", "task", "--from", after_day[4]}).at(0),
               Contains("gap task has a gap from"));
    CHECK(warnings({"show", "--table", "task", "--from", after_day[1], "--to", after_day[3]}).empty());
}

TEST_CASE_METHOD(SqliteAskedSite, "a lost table is named, and the others still answer") {
    warehouse.run("DROP TABLE person_zip");
    const json changes = ask(*this, {"changes", "--from", after_day[0], "--kind", "master"});
    CHECK(lines_of(changes, {"table"}) == Strings{"dataset", "dataset"});
    CHECK_THAT(changes.at("warnings").dump(), Contains("person is left out"));
    CHECK(gmsync({"history", "show", "--table", "person"}).exit_code == 1);
}

TEST_CASE_METHOD(SqliteAskedSite, "a bad question is refused with its cause") {
    const std::vector<std::pair<Strings, std::string>> refusals{
        {{"show"}, "--table"},
        {{"show", "--table", "tsak"}, "task"},
        {{"show", "--table", "task", "--match", "stat=1"}, "state"},
        {{"show", "--table", "task", "--limit", "0"}, "--limit"},
        {{"show", "--table", "task", "--from", "today", "--to", "2020-01-01"}, "after"},
        {{"show", "--table", "task", "--xlsx", "missing/tasks.xlsx"}, "missing/tasks.xlsx"},
        {{"changes"}, "--from"},
        {{"changes", "--from", "today", "--match", "colour=red"}, "colour"},
        {{"trace"}, "the id or the name"},
        {{"trace", "Mary", "Ann"}, "in quotes"},
        {{"report"}, "--month"},
        {{"report", "--month", "2026-13"}, "no month"},
        {{"report", "--month", "2999-01"}, "still to come"},
        {{"report", "--from", "1990-01-01"}, "at most"}};
    for (const auto& [question, cause] : refusals) {
        CAPTURE(question);
        const Outcome refused = gmsync(Strings{"history"} + question);
        CHECK(refused.exit_code == (question.back().ends_with(".xlsx") ? 1 : 2));
        CHECK_THAT(refused.err, Contains(cause));
    }
}

TEST_CASE_METHOD(SqliteSite,
                 "a long answer marks the gone rows at its end, and a workbook takes a table called notes") {
    source.run(
        "CREATE TABLE notes (id INT PRIMARY KEY, ctime DATETIME); INSERT INTO notes SELECT n, NOW() - INTERVAL (2000 - "
        "n) SECOND FROM " +
        numbers(1, 1200));
    describe("notes", R"({"kind": "history", "cursor": "ctime", "created": "ctime"})");
    sync();
    source.run("DELETE FROM notes WHERE id = 1100");
    sync({"--full"});
    CHECK_THAT(read_answer(*this, {"show", "--table", "notes"}), Contains("deleted"));
    read_answer(*this, {"show", "--table", "notes", "--from", "2020-01-01", "--xlsx", "out.xlsx"});
}

TEST_CASE_METHOD(SqliteAskedSite, "a mistake in a descriptor costs the zipper's answers only their names") {
    describe("task", R"({"knd": "history"})");
    const Outcome shown = gmsync({"zipper", "show", "--table", "dataset"});
    CHECK(shown.exit_code == 0);
    CHECK_THAT(shown.out, Contains(payroll));
    CHECK_THAT(shown.err, Contains("knd"));
}
