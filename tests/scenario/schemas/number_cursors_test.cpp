#include "support/audited_site.hpp"
#include "support/postgres_database.hpp"
#include "support/sqlite_database.hpp"

using namespace support;

namespace {

constexpr std::int64_t first_rows = 300;

/// The table `entry (id, mark)` in a source of any kind.
struct EntrySite : SqliteSite {
    explicit EntrySite(Engine engine = Engine::Mysql)
        : other(engine == Engine::Mysql ? nullptr : fresh_database(engine)) {
        if (other) environment["GMSYNC_SOURCE"] = other->url();
        environment["GMSYNC_TIMEZONE"] = "+08:00";
    }

    Database& from() { return other ? *other : source; }

    /// Inserts the rows `first` to `last`. The arguments are SQL, in terms of `n`.
    void insert(std::int64_t first, std::int64_t last, const std::string& id, const std::string& mark = "NULL") {
        Strings selects;
        for (std::int64_t n = first; n <= last; ++n) selects.push_back(fmt::format("SELECT {} AS n", n));
        from().run(fmt::format("INSERT INTO entry SELECT {}, {} FROM ({}) AS numbers", id, mark,
                               fmt::join(selects, " UNION ALL ")));
    }

    void load(const std::string& keys, const std::string& id, const std::string& mark = "NULL",
              const std::string& type = "BIGINT") {
        from().run("CREATE TABLE entry (id BIGINT PRIMARY KEY, mark " + type + ")");
        insert(1, first_rows, id, mark);
        describe("entry", "{" + keys + R"(, "full_below_rows": 0})");
        first_run = sync_table("entry");
    }

    void expect_few_rows_read(Written written) {
        const TableResult run = sync_table("entry");
        CHECK(run.mode == "incremental");
        CHECK(run.written == written);
        CHECK(run.read <= 20);
        CHECK(run.warning_text == "");
    }

    void expect_warned_comparison(Written written, const std::string& cause) {
        const TableResult run = sync_table("entry");
        CHECK(run.mode == "full");
        CHECK(run.written == written);
        CHECK(run.warning_codes == Strings{"no_cursor"});
        CHECK_THAT(run.warning_text, Contains(cause) && Contains("entry.json"));
    }

    std::unique_ptr<Database> other;
    TableResult first_run;
};

struct EntriesInAnySource : EntrySite {
    EntriesInAnySource() : EntrySite(GENERATE(Engine::Mysql, Engine::Postgres, Engine::Sqlite)) {}
};

}  // namespace

TEST_CASE_METHOD(EntriesInAnySource, "an increasing id is a cursor, whatever time it resembles") {
    const std::string id = GENERATE("n", "100000000 + n", "1700000000 + n", "1900000000000000000 + n * 4194304");
    CAPTURE(from().url(), id);
    load(R"("kind": "history", "cursor": "id")", id);
    insert(302, 303, id);
    expect_few_rows_read({.inserted = 2});
    insert(301, 301, id);
    expect_few_rows_read({.inserted = 1});
    CHECK(warehouse.count("entry_zip WHERE start_time < '" + now(-1h) + "'") == 0);
}

TEST_CASE_METHOD(EntriesInAnySource, "packed digits and epoch text are cursors") {
    struct Spelling {
        const char* type;
        const char* of_time;
    };
    const Spelling spelling =
        GENERATE(Spelling{"BIGINT", "DATE_FORMAT({}, '%Y%m%d%H%i%s')"}, Spelling{"INT", "DATE_FORMAT({}, '%Y%m%d')"},
                 Spelling{"NUMERIC(17)", "DATE_FORMAT({}, '%Y%m%d%H%i%s123')"},
                 Spelling{"VARCHAR(20)", "QUOTE(FLOOR(UNIX_TIMESTAMP({})) * 1000)"});
    CAPTURE(from().url(), spelling.of_time);
    const auto stamp = [&](std::chrono::seconds ahead) {
        return source.value("SELECT " + fmt::format(fmt::runtime(spelling.of_time), literal(now(ahead))));
    };
    load(R"("kind": "history", "cursor": "mark")", "n", stamp(-days(5)), spelling.type);
    insert(301, 301, "n", stamp(days(9000)));
    insert(302, 302, "n", stamp(0s));
    insert(303, 303, "n");
    expect_few_rows_read({.inserted = 3});
    from().run("UPDATE entry SET mark = " + stamp(-1min) + " WHERE id = 1");
    expect_few_rows_read({.updated = 1});
}

TEST_CASE("epoch text dates a table in the retention report, and in the DBA's range check") {
    EntrySite site(GENERATE(Engine::Mysql, Engine::Postgres));
    site.load(R"("kind": "history", "cursor": "mark")", "n", "'1772323200000'", "VARCHAR(20)");
    CHECK(entry_of(audit(site, {"retention-report"}), "entry")["floor"] == "2026-03-01 08:00:00");
    if (site.other) site.from().run("SET timezone = 'Asia/Shanghai'");
    CHECK(site.from().rows(site.gmsync({"retention-report", "--sql"}).out).at(0).at(1) == "2026-03-01 08:00:00");
}

TEST_CASE_METHOD(EntrySite, "an id and packed digits are cursors through ODBC too") {
    environment["GMSYNC_SOURCE"] =
        fmt::format("odbc:Driver=MariaDB Unicode;Server=127.0.0.1;Port={};Database={};UID={}", source.server().port(),
                    source.name(), reader);
    environment["GMSYNC_SOURCE_PASSWORD"] = reader_password;
    load(GENERATE(R"("cursor": "id")", R"("cursor": "mark")"), "100000000 + n", "NOW() - INTERVAL 5 DAY + 0");
    insert(301, 301, "100000000 + n", "NOW() + 0");
    expect_few_rows_read({.inserted = 1});
}

TEST_CASE_METHOD(EntrySite, "an increasing number is a cursor without being the key or being called an id") {
    load(R"("cursor": "mark")", "1000 - n", "100000000 + n");
    insert(301, 301, "1000 - n", "100000000 + n");
    expect_few_rows_read({.inserted = 1});
}

TEST_CASE_METHOD(EntrySite, "an id that many others overtake is found within the lookback, which then ends") {
    load(R"("cursor": "id")", "n");
    MysqlDatabase slow(source.server(), source.name());
    slow.run("BEGIN; INSERT INTO entry VALUES (301, NULL)");
    for (const int from : {302, 502}) {
        insert(from, from + 199, "n");
        pass(4min);
        CHECK(sync_table("entry").written == Written{.inserted = 200});
    }
    slow.run("COMMIT");
    const TableResult run = sync_table("entry");
    CHECK(run.mode == "incremental");
    CHECK(run.written == Written{.inserted = 1});

    pass(11min);
    sync_table("entry");
    expect_few_rows_read(nothing);
}

TEST_CASE_METHOD(EntrySite, "a stray id hides no row, and neither do ids that start again") {
    load(R"("cursor": "id", "kind": "history", "lookback": "0")", "IF(n = 1, 999999999, 1000 + n)");
    insert(301, 450, "1000 + n");
    CHECK(sync_table("entry").written == Written{.inserted = 150});
    insert(451, 451, "1000 + n");
    expect_few_rows_read({.inserted = 1});

    source.run("TRUNCATE entry");
    insert(1, 30, "n");
    const TableResult run = sync_table("entry");
    CHECK(run.written == Written{.inserted = 30, .gone = 451});
    CHECK_FALSE(run.warned("no_cursor"));
    insert(31, 31, "n");
    expect_few_rows_read({.inserted = 1});
}

TEST_CASE_METHOD(EntriesInAnySource,
                 "ids that come in no order are a warning and a full comparison, until they increase") {
    const std::string scattered = "n * 7919 % 10007";
    load(R"("cursor": "id")", scattered);
    insert(301, 305, scattered);
    expect_warned_comparison({.inserted = 5}, "does not only increase");
    expect_warned_comparison(nothing, "does not only increase");

    insert(20000, 20000, "n");
    CHECK(sync_table("entry").warning_text == "");
    insert(20001, 20001, "n");
    expect_few_rows_read({.inserted = 1});
}

TEST_CASE_METHOD(EntrySite, "a cursor whose values pick nearly every row is a warning and a full comparison") {
    using Column = std::pair<const char*, const char*>;
    const auto [type, mark] =
        GENERATE(Column{"INT", "n % 3 + 1"}, Column{"VARCHAR(40)", "MD5(n)"}, Column{"VARCHAR(14)", "'20260301080000'"},
                 Column{"DATETIME", "NULL"}, Column{"DATETIME", "NOW() + INTERVAL 1 YEAR"},
                 Column{"BIGINT UNSIGNED", "18000000000000000000 + n"});
    CAPTURE(type, mark);
    load(R"("cursor": "mark")", "n", mark, type);
    CHECK(first_run.warned("no_cursor"));
    insert(301, 301, "n", mark);
    expect_warned_comparison({.inserted = 1}, "hardly any past times or distinct ids");
    CHECK(each(entry_of(audit(*this, {"inspect"}), "entry")["findings"], "code").back() == "missing_cursor");

    describe("entry", R"({"cursor": "mark"})");
    CHECK(sync_table("entry").warning_text == "");
}

TEST_CASE_METHOD(EntrySite, "a number that passes for a time of the 1970s dates no version, and gets no row pruned") {
    const std::string keys = GENERATE(R"("cursor": "mark")", R"("cursor": "id", "created": "mark", "zipper": true)");
    const std::string mark = GENERATE("DATE_FORMAT(NOW() - INTERVAL 1 DAY, '%Y%m%d%H%i')", "100000000 + n");
    CAPTURE(keys, mark);
    load(R"("kind": "history", )" + keys, "n", mark);
    CHECK(warehouse.count("entry_zip WHERE start_time < '" + now(-1h) + "'") == 0);
    from().run("DELETE FROM entry WHERE id <= 5");
    sync({"--full"});
    audit(*this, {"archive", "prune", "--older-than", "1825d", "--yes"});
    CHECK(warehouse.count("entry WHERE _gm_gone_at IS NOT NULL") == 5);
    pass(days(2));
    sync({"--full"});
    audit(*this, {"archive", "prune", "--older-than", "1d", "--yes"});
    CHECK(warehouse.count("entry WHERE _gm_gone_at IS NOT NULL") == 0);
}
