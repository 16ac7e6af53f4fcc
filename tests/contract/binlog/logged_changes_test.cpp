#include "contract/binlog/logged_database.hpp"

namespace gmsync::binlog_tests {
namespace {

using Catch::Contains;

struct TwoTables : LoggedDatabase {
    TwoTables() {
        db.run("CREATE TABLE a (id INT PRIMARY KEY, note TEXT); CREATE TABLE b LIKE a; CREATE TABLE other LIKE a");
        follow({"a", "b"});
    }
};

TEST_CASE_METHOD(TwoTables, "every transaction is told, with the wanted columns of the watched tables") {
    CHECK(told("BEGIN; INSERT INTO a (id) VALUES (1), (2); INSERT INTO other (id) VALUES (1); INSERT INTO b (id) "
               "VALUES (3); COMMIT; "
               "UPDATE a, b SET a.id = 4, b.note = 'x' WHERE a.id = 1 AND FALSE; UPDATE a SET id = 4 WHERE id = 1; "
               "DELETE FROM other; DELETE FROM b") ==
          Strings{"insert a 1 2; insert b 3", "update a 1 4", "", "delete b 3"});
    CHECK(told("BEGIN; DELETE FROM a; ROLLBACK").empty());

    support::MysqlDatabase elsewhere(server);
    elsewhere.run("CREATE TABLE a (x DATE); INSERT INTO a VALUES (NULL); TRUNCATE a; DROP DATABASE " +
                  elsewhere.name());
    CHECK(told("") == Strings(5, ""));

    stream->watch(0, {"a", watched("a").columns, {1, 0}});
    stream->watch(1, {"b", watched("b").columns, {}});
    CHECK(told("INSERT INTO a VALUES (5, 'five'); INSERT INTO b VALUES (5, ''); TRUNCATE b") ==
          Strings{"insert a five", "", "hidden b"});
}

TEST_CASE_METHOD(TwoTables, "rows are dated by their commit, and not by the start of their transaction") {
    db.run("BEGIN; INSERT INTO a (id) VALUES (1); DO SLEEP(1.1)");
    const Instant before = host_now();
    db.run("COMMIT");
    const Instant after = host_now();
    const std::vector<LogEntry> all = entries();
    const Instant time = std::get<LogCommit>(all.back()).time;
    CHECK(std::get<LoggedRows>(all.at(all.size() - 2)).committed_at == time);
    CHECK(time >= (is_mysql_8 ? before : std::chrono::floor<std::chrono::seconds>(before)));
    CHECK(time <= after);
}

TEST_CASE_METHOD(TwoTables, "DDL gives a notice for the tables that it names, and for no others") {
    const std::string here = db.name();
    const std::vector<std::pair<std::string, std::string>> cases{
        {"ALTER TABLE a ADD x INT COMMENT 'rename to b'", "altered a"},
        {"/* b */ alter -- b\n table # b\n `" + here + "` . `a` drop x", "altered a"},
        {"/*!50000 ALTER TABLE*/ /*!99999 other */ b MODIFY note TEXT", "altered b"},
        {"CREATE UNIQUE INDEX b ON a (id)", ""},
        {"DROP INDEX b ON a", ""},
        {"ALTER TABLE other ADD a INT, ADD INDEX b (a)", ""},
        {"ALTER TABLE other RENAME INDEX b TO a", ""},
        {"CREATE TABLE A LIKE a", ""},
        {"CREATE TABLE `a``b` (a INT)", ""},
        {"CREATE VIEW v AS SELECT * FROM a", ""},
        {"CREATE TRIGGER t BEFORE DELETE ON other FOR EACH ROW DELETE FROM a", ""},
        {"ANALYZE TABLE a", ""},
        {"GRANT SELECT ON a TO " + account + "@'127.0.0.1'", ""},
        {"RENAME TABLE a TO c, b TO a, c TO b", "altered a; altered b"},
        {"DROP TABLE IF EXISTS A, b", "altered b"},
        {"ALTER TABLE other RENAME TO b", "altered b"},
        {"TRUNCATE TABLE " + here + ".a", "hidden a"},
        {"ALTER TABLE a PARTITION BY HASH (id) PARTITIONS 2", "altered a; hidden a"},
        {"ALTER TABLE a TRUNCATE PARTITION p0", "hidden a"},
        {"DROP TABLE b", "altered b"},
        {"CREATE TABLE IF NOT EXISTS b (id INT PRIMARY KEY, note TEXT)", "altered b"},
        {"ALTER TABLE a EXCHANGE PARTITION p0 WITH TABLE b", "altered a; hidden a; altered b; hidden b"},
        {"SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'; ALTER TABLE \"b\" COMMENT '\\', RENAME c", "altered b"},
        {"ALTER TABLE c COMMENT '\\', RENAME \"b\"", "altered b"},
        {"CREATE TABLE 观 (n INT)", ""},
        {"SET NAMES gbk; DROP TABLE \xB9\xDB", "altered a; hidden a; altered b; hidden b"},
        {"USE mysql; DROP DATABASE " + here, "altered a; altered b"},
    };
    for (const auto& [sql, expected] : cases) {
        INFO(sql);
        // The reading account cannot connect to a database that is gone.
        if (&sql == &cases.back().first)
            log = make_change_log(endpoint_at(support::MysqlDatabase(server, "mysql").url()), {});
        CHECK(told(sql) == Strings{expected});
    }
}

TEST_CASE_METHOD(TwoTables, "rows are never decoded with the wrong columns") {
    CHECK(told("ALTER TABLE a ADD first_one INT FIRST; INSERT INTO a VALUES (9, 1, ''); TRUNCATE a; INSERT INTO b "
               "VALUES (1, '')") == Strings{"altered a", "", "hidden a", "insert b 1"});
    CHECK(told("INSERT INTO a VALUES (8, 2, '')") == Strings{"insert a 8"});
    for (const std::string change :
         {"DROP first_one", "MODIFY id BIGINT", "MODIFY note VARCHAR(9)", "MODIFY note VARCHAR(9) CHARSET latin1"}) {
        CHECK(told("SET sql_log_bin = 0; ALTER TABLE a " + change +
                   "; SET sql_log_bin = 1; "
                   "BEGIN; UPDATE a SET id = id + 1; UPDATE b SET id = 0; UPDATE b SET id = 1; COMMIT") ==
              Strings{"update b 1 0; update b 0 1; altered a"});
    }
    Strings replaced = told("DROP TABLE b; CREATE TABLE b SELECT * FROM a");
    std::erase(replaced, "");  // MySQL 5.7 logs the rows apart
    CHECK(replaced == Strings{"altered b", "altered b"});
}

TEST_CASE_METHOD(TwoTables, "settings that hide rows give a notice with advice") {
    told("INSERT INTO a VALUES (1, 'x')");
    CHECK(told("SET binlog_row_image = MINIMAL; UPDATE a SET note = 'y'") == Strings{"hidden a"});
    CHECK_THAT(advice, Contains("binlog_row_image = FULL"));
    stream->watch(0, {"a", watched("a").columns, {0}});
    CHECK(told("SET binlog_row_image = NOBLOB; UPDATE a SET id = 2; SET binlog_row_image = FULL") ==
          Strings{"update a 1 2"});

    CHECK(
        told("SET binlog_format = STATEMENT, @n = 1; INSERT INTO other VALUES (@n, RAND()); SET binlog_format = ROW") ==
        Strings{"hidden a; hidden b"});
    CHECK_THAT(advice, Contains("binlog_format = ROW"));

    if (is_mariadb) {
        const support::GlobalSetting compress(server, "log_bin_compress", "ON");
        const support::GlobalSetting even_short(server, "log_bin_compress_min_len", "10");
        CHECK(
            told("INSERT INTO b VALUES (1, REPEAT('x', 999)); UPDATE b SET id = 2; DELETE FROM b; TRUNCATE TABLE b") ==
            Strings{"insert b 1", "update b 1 2", "delete b 2", "hidden b"});
    }
    if (!is_mysql_8) return;
    CHECK(told("SET binlog_transaction_compression = ON; INSERT INTO b VALUES (1, REPEAT('x', 999)); "
               "SET binlog_transaction_compression = OFF") == Strings{"hidden a; hidden b"});
    CHECK_THAT(advice, Contains("binlog_transaction_compression = OFF"));
    told("ALTER TABLE b ADD j JSON; UPDATE b SET j = JSON_ARRAY(REPEAT('x', 99), 1)");
    CHECK(told("SET binlog_row_value_options = PARTIAL_JSON; UPDATE b SET j = JSON_SET(j, '$[1]', 2)") ==
          Strings{"hidden b"});
    CHECK_THAT(advice, Contains("binlog_row_value_options"));
}

TEST_CASE_METHOD(TwoTables, "an XA transaction counts only when it commits") {
    const auto prepare = [&](int id) {
        return told(
            fmt::format("XA START 'x{0}'; INSERT INTO a (id) VALUES ({0}); XA END 'x{0}'; XA PREPARE 'x{0}'", id));
    };
    CHECK(prepare(1) == Strings{"insert a 1; void"});
    CHECK(told("XA COMMIT 'x1'") == Strings{"hidden a"});
    prepare(2);
    CHECK(told("XA ROLLBACK 'x2'") == Strings{""});
    prepare(3);
    follow({"a", "b"});
    CHECK(told("XA COMMIT 'x3'") == Strings{"hidden a; hidden b"});
    CHECK(told("XA START 'y'; INSERT INTO a (id) VALUES (4); XA END 'y'; XA COMMIT 'y' ONE PHASE") ==
          Strings{"insert a 4"});
}

TEST_CASE_METHOD(TwoTables, "rows that were logged and then rolled back are void") {
    told("ALTER TABLE b ENGINE = MyISAM");
    // MySQL takes them out of its log even so.
    const std::string rest = is_mariadb ? "insert a 1; insert a 2; void; hidden a" : "insert a 1";
    CHECK(told("BEGIN; INSERT INTO a (id) VALUES (1); SAVEPOINT s; INSERT INTO a (id) VALUES (2); INSERT INTO b (id) "
               "VALUES (3); "
               "ROLLBACK TO s; COMMIT") == Strings{"insert b 3", rest});
    CHECK(told("BEGIN; INSERT INTO a (id) VALUES (4); SAVEPOINT s; INSERT INTO a (id) VALUES (5); ROLLBACK TO s; "
               "COMMIT") == Strings{"insert a 4"});
}

TEST_CASE_METHOD(LoggedDatabase, "what foreign keys do to a child gives a notice") {
    db.run(
        "CREATE TABLE top (note CHAR(9) DEFAULT ') ,', id INT PRIMARY KEY); "
        "CREATE TABLE middle (id INT PRIMARY KEY, top INT, FOREIGN KEY (top) REFERENCES top (id) ON DELETE CASCADE); "
        "CREATE TABLE chained (m INT, FOREIGN KEY (m) REFERENCES middle (id) ON DELETE SET NULL); "
        "CREATE TABLE renumbered (t INT, FOREIGN KEY (t) REFERENCES top (id) ON UPDATE CASCADE); "
        "CREATE TABLE strict (t INT, FOREIGN KEY (t) REFERENCES top (id) ON DELETE RESTRICT)");
    follow({"chained", "renumbered", "strict"});
    CHECK(told("INSERT INTO top (id) VALUES (1), (2); UPDATE top SET note = 'x'") == Strings{"", ""});
    CHECK(told("UPDATE top SET id = 3 WHERE id = 1") == Strings{"hidden renumbered"});
    CHECK(told("DELETE FROM top WHERE id = 2") == Strings{"hidden chained"});
    CHECK(told("RENAME TABLE top TO summit; DELETE FROM summit") ==
          Strings{"hidden chained; hidden renumbered", "hidden chained"});
}

}  // namespace
}  // namespace gmsync::binlog_tests
