#include <random>

#include "contract/binlog/logged_database.hpp"
#include "model/text.hpp"

namespace gmsync::binlog_tests {
namespace {

using Catch::Contains;

struct LoggedValues : LoggedDatabase {
    LoggedValues() { db.run("SET sql_mode = 'ALLOW_INVALID_DATES'"); }

    Rows snapshot_rows(const std::string& table) {
        const auto snapshot = source->open(table);
        ReadRequest request;
        for (const SourceColumn& column : snapshot->schema().columns) request.columns.push_back(&column);
        Rows rows;
        snapshot->read(request, [&](RowBatch&& batch) { append_rows(rows, batch); });
        std::ranges::sort(rows);
        return rows;
    }

    /// Applies what the log says to `held`, which must then be what a snapshot reads.
    void check_replay(const std::string& sql) {
        db.run(sql);
        std::array<Rows, 2> removed_and_added;
        for (const LogEntry& entry : entries()) {
            const auto* logged = std::get_if<LoggedRows>(&entry);
            if (logged == nullptr) {
                if (!std::get<LogCommit>(entry).notices.empty()) FAIL_CHECK("a notice came in place of rows");
                continue;
            }
            Rows rows;
            append_rows(rows, logged->rows);
            for (std::size_t i = 0; i < rows.size(); ++i) {
                const bool is_new =
                    logged->action == RowAction::Update ? i % 2 == 1 : logged->action == RowAction::Insert;
                removed_and_added[is_new ? 1 : 0].push_back(std::move(rows[i]));
            }
        }
        std::ranges::sort(removed_and_added[0]);
        std::ranges::sort(removed_and_added[1]);
        check_same(removed_and_added[0], held);
        held = snapshot_rows(tables.front());
        check_same(removed_and_added[1], held);
    }

    static void check_same(const Rows& logged, const Rows& read) {
        CHECK(logged.size() == read.size());
        const auto differing = std::ranges::mismatch(logged, read);
        if (differing.in1 != logged.end() && differing.in2 != read.end()) CHECK(*differing.in1 == *differing.in2);
    }

    /// Inserts, updates and deletes every row of a table with these columns, of which the first is `v`.
    void check_table(const std::string& columns, const std::string& values) {
        INFO(columns.substr(0, 200));
        const std::string table = fmt::format("t{}", ++count);
        db.run(fmt::format("CREATE TABLE {} (id INT PRIMARY KEY AUTO_INCREMENT, v {})", table, columns));
        follow({table});
        check_replay(fmt::format("INSERT INTO {} (v) {}", table, values));
        CHECK(!held.empty());
        check_replay(fmt::format("UPDATE {} SET id = -id", table));
        check_replay("DELETE FROM " + table);
    }

    void check_type(const std::string& type, const Strings& values) {
        check_table(type, "VALUES (NULL), (" + join(values, "), (") + ")");
    }

    /// One table, with a column of each type that holds each value as well as it can.
    void check_types(const Strings& types, const Strings& values) {
        INFO(join(types));
        const std::string table = fmt::format("t{}", ++count);
        std::string columns;
        for (std::size_t i = 0; i < types.size(); ++i) columns += fmt::format(", c{} {} NULL", i, types[i]);
        Strings rows{"NULL, " + join(Strings(types.size(), "NULL"))};
        for (const std::string& value : values) rows.push_back("NULL, " + join(Strings(types.size(), value)));
        db.run(fmt::format("CREATE TABLE {} (id INT PRIMARY KEY AUTO_INCREMENT{})", table, columns));
        follow({table});
        check_replay(fmt::format("INSERT IGNORE INTO {} VALUES ({})", table, join(rows, "), (")));
        CHECK(held.size() == rows.size());
        check_replay("DELETE FROM " + table);
    }

    /// Of every size, and from every bit pattern.
    Strings random_doubles(const std::string& pattern) {
        Strings values;
        for (int i = 0; i < 600; ++i) {
            const int digits = static_cast<int>(random() % 17);
            const int exponent =
                i % 4 == 0 ? static_cast<int>(random() % 600) - 300 : static_cast<int>(random() % 44) - 22;
            const double mantissa = std::uniform_real_distribution(-9.9, 9.9)(random);
            values.push_back(replace_all(pattern, "?", fmt::format("{:.{}f}e{}", mantissa, digits, exponent)));
        }
        return values;
    }

    std::mt19937 random{1};
    Rows held;
    int count = 0;
};

TEST_CASE_METHOD(LoggedValues, "numbers are logged as a snapshot reads them") {
    check_types({"TINYINT", "TINYINT(1)", "TINYINT UNSIGNED", "SMALLINT", "SMALLINT UNSIGNED", "MEDIUMINT",
                 "MEDIUMINT UNSIGNED", "INT", "INT ZEROFILL", "BIGINT", "BIGINT UNSIGNED", "YEAR", "BIT(1)", "BIT(8)",
                 "BIT(13)", "BIT(64)"},
                {"0", "7", "-1", "200", "1901", "2155", "40000", "-8388608", "3000000000", "-9223372036854775808",
                 "18446744073709551615"});
    check_types({"DECIMAL(65,30)", "DECIMAL(65,0)", "DECIMAL(30,30)", "DECIMAL(1,0)", "DECIMAL(1,1)", "DECIMAL(18,9)",
                 "DECIMAL(10,2)", "DECIMAL(12,4) ZEROFILL", "DECIMAL(13,6)", "DECIMAL(15,7)"},
                {"0", "-0.001", "0.5", "-0.5", "100", "-1000000000.000000001", "12345678.9",
                 "12345678901234567890123456789012345.123456789012345678901234567891",
                 "-99999999999999999999999999999999999.999999999999999999999999999999"});
    Strings reals = random_doubles("?");
    reals.insert(reals.end(),
                 {"0", "-0e0", "1.2345678", "0.1e0 + 0.2e0", "5e-324", "1.7976931348623157e308", "-1e-60"});
    check_types({"FLOAT", "DOUBLE", "FLOAT(10,2)", "DOUBLE(20,5)", "DOUBLE ZEROFILL"}, reals);
}

TEST_CASE_METHOD(LoggedValues, "dates and times are logged as a snapshot reads them") {
    Strings dated{"DATE"};
    Strings times;
    for (int scale = 0; scale <= 6; ++scale) {
        dated.insert(dated.end(), {fmt::format("DATETIME({})", scale), fmt::format("TIMESTAMP({})", scale)});
        times.push_back(fmt::format("TIME({})", scale));
    }
    const Strings dates{"'0000-00-00 00:00:00'",
                        "'2026-00-15'",
                        "'2026-03-00 01:02:03.5'",
                        "'2026-02-31'",
                        "'0001-01-01'",
                        "'1000-01-01'",
                        "'9999-12-31 23:59:59.999999'",
                        "'2026-03-08 02:30:00.012345'",
                        "'1970-01-01 08:00:01'",
                        "'1970-01-01 08:00:00.25'",
                        "'2038-01-19 11:14:07.4'"};
    const Strings clocks{"'00:00:00'",     "'-838:59:59'", "'838:59:59'",        "'100:00:00.5'", "'-00:00:00.000001'",
                         "'-00:00:00.01'", "'-00:00:01'",  "'-01:02:03.456789'", "'-00:00:59.99'"};
    check_types(dated, dates);
    check_types(times, clocks);
    if (!is_mariadb) return;
    const support::GlobalSetting old_formats(server, "mysql56_temporal_format", "OFF");
    check_types({"DATETIME", "TIMESTAMP"}, dates);
    check_types({"TIME"}, clocks);
    db.run("CREATE TABLE fraction (v DATETIME(3))");
    follow({"fraction"});
    CHECK(told("INSERT INTO fraction VALUES (NOW())") == Strings{"hidden fraction"});
}

TEST_CASE_METHOD(LoggedValues, "text and bytes are logged as a snapshot reads them") {
    check_types(
        {"CHAR(0)",
         "CHAR(10)",
         "CHAR(255)",
         "CHAR(100) CHARSET utf8",
         "VARCHAR(10)",
         "VARCHAR(300)",
         "TINYTEXT",
         "TEXT",
         "MEDIUMTEXT",
         "LONGTEXT",
         "BINARY(5)",
         "BINARY(255)",
         "VARBINARY(10)",
         "VARBINARY(300)",
         "TINYBLOB",
         "BLOB",
         "MEDIUMBLOB",
         "LONGBLOB",
         "CHAR(9) CHARSET latin1",
         "CHAR(9) CHARSET gbk",
         "CHAR(9) CHARSET ucs2",
         "CHAR(9) CHARSET utf16",
         "TEXT CHARSET utf16le",
         "CHAR(9) CHARSET utf32",
         "VARCHAR(9) CHARSET ujis"},
        {"''", "' '", "'NULL'", "' a  '", "'a\\0'", "'\\t\\r\\n\\\\'", "'观远€é'", "'😀 '", "REPEAT('x', 70000)"});

    check_type("GEOMETRY", {"POINT(1, 2)", "ST_GeomFromText('POLYGON((0 0, 1 0, 1 1, 0 0))')"});
    check_type("POINT", {"ST_GeomFromText('POINT(1 2)', 4326)"});

    // More than one packet of the protocol holds.
    db.run("CREATE TABLE big (v LONGBLOB)");
    follow({"big"});
    check_replay("INSERT INTO big VALUES (REPEAT('0123456789', 1700000))");
}

TEST_CASE_METHOD(LoggedValues, "other character sets are converted as the server does, or left as they are") {
    const auto bytes = [](int first, int last, int step) {
        return fmt::format("SELECT UNHEX(HEX(n * {})) FROM {}", step, support::numbers(first / step, last / step));
    };
    for (const std::string charset : {"latin1", "ascii", "cp1250", "swe7"})
        check_table("VARCHAR(4) CHARSET " + charset, bytes(0, 255, 1));
    for (const std::string charset : {"gbk", "big5", "sjis"})
        check_table("VARCHAR(4) CHARSET " + charset, bytes(0, 65535, 71));
    check_type("CHAR(8) CHARSET gbk", {"x'B9DBA140'", "x'5CB9DB20'"});
    if (!is_mariadb) check_type("TEXT CHARSET gb18030", {"'观😀ÿ𠀀'", "x'8431A530'", "x'E3329A35'", "x'FE39FE39'"});
}

TEST_CASE_METHOD(LoggedValues, "ENUM and SET are logged as their labels") {
    const std::string labels = R"x(('a', 'it''s', 'back\\slash', 'new\nline', '观', 'unsigned', '1.50', ') "'))x";
    check_types(
        {"ENUM" + labels, "SET" + labels, "ENUM" + labels + " CHARSET gbk", "ENUM('', 'x,y', 'what?') CHARSET latin1"},
        {"0", "1", "2", "3", "4", "5", "6", "7", "8", "255"});
    Strings many;
    for (int label = 0; label < 300; ++label) many.push_back(fmt::format("'l{}'", label));
    check_type("ENUM(" + join(many) + ")", {"1", "300"});
    many.resize(64);
    check_type("SET(" + join(many) + ")", {"'l63'", "'l0,l9,l33'"});

    db.run("CREATE TABLE mood (v ENUM('plain', '😀'))");
    follow({"mood"});
    CHECK(told("INSERT INTO mood VALUES (1); INSERT INTO mood VALUES (2)") ==
          Strings{"insert mood plain", "hidden mood"});
}

TEST_CASE_METHOD(LoggedValues, "JSON is logged as the server prints it") {
    check_type(
        "JSON",
        {"'null'", "'true'", "'[]'", "'{}'", "'\"\"'", R"('{"bb": [1, {"": null}], "a": false, "观": "😀"}')",
         "'[-1, 32767, -32769, 65535, 2147483648, -9223372036854775808, 18446744073709551615]'",
         "'[1.0, -0.0, 0.0, 1e2, 1e14, 1e15, 1e-15, 1e-16, 1234567890123456.7, 5e-324]'",
         R"('"\\" \\\\ / \\b \\f \\n \\r \\t \\u0000 \\u001f \\u007f \\u2028"')",
         "JSON_ARRAY(REPEAT('x', 70000), 70000, -70000, 5, TRUE, JSON_OBJECT('k', REPEAT('y', 70000), 'n', 70000))",
         "JSON_ARRAY(1.50, -0.001, 0.00, 100, 12345678901234567890.123456789)",
         "JSON_ARRAY(CAST(5 AS UNSIGNED), CAST(7 AS DECIMAL(20,0)))",
         "JSON_ARRAY(DATE'2026-03-01', TIME'-100:02:03.5', TIMESTAMP'2026-03-01 08:00:00')"});
    if (is_mariadb) return;
    check_type("JSON", random_doubles("'[?]'"));
    check_type("JSON",
               {"JSON_ARRAY(x'', x'ff', x'fffe', x'fffefd', b'101')", "JSON_ARRAY(x'" + std::string(114, 'a') + "')",
                "JSON_ARRAY(x'" + std::string(400, 'b') + "')"});
    db.run("CREATE TABLE unset (id INT, v JSON NOT NULL)");
    follow({"unset"});
    check_replay("INSERT IGNORE INTO unset (id) VALUES (1)");
}

TEST_CASE_METHOD(LoggedValues, "MariaDB's own types are logged as a snapshot reads them, or cause a notice") {
    if (!is_mariadb) return;
    check_type("UUID", {"UUID()", "'00000000-0000-0000-0000-000000000000'", "'123e4567-e89b-42d3-a456-426614170000'",
                        "'01890a5d-ac96-774b-bcce-b302099a8057'", "'12340000-0000-1000-8000-000000000020'",
                        "'123e4567-e89b-12d3-0456-426614174000'"});
    check_type("INET4", {"'0.0.0.0'", "'192.0.2.0'", "'255.255.255.32'"});
    Strings addresses{"'::ffff:192.0.2.1'", "'::ffff:0:0'", "'::fffe:1:2'"};
    for (unsigned zeros = 0; zeros < 256; ++zeros) {
        Strings words;
        for (unsigned word = 0; word < 8; ++word) words.push_back((zeros >> word & 1U) != 0 ? "0" : "ab0");
        addresses.push_back("'" + join(words, ":") + "'");
    }
    check_type("INET6", addresses);

    db.run(
        "CREATE TABLE packed (id INT, a TEXT COMPRESSED, b VARCHAR(255) CHARSET latin1 COMPRESSED); CREATE TABLE short "
        "(y YEAR(2)); "
        "CREATE TABLE versioned (id INT) WITH SYSTEM VERSIONING");
    follow({"packed", "short", "versioned"});
    CHECK(told("INSERT INTO packed VALUES (1, 'a', 'b'); INSERT INTO short VALUES (26); INSERT INTO versioned VALUES "
               "(1)") == Strings{"hidden packed", "hidden short", "hidden versioned"});
    stream->watch(0, {"packed", watched("packed").columns, {0}});
    CHECK(told("INSERT INTO packed VALUES (2, 'a', 'b'), (3, 'a', 'b')") == Strings{"insert packed 2 3"});
}

TEST_CASE_METHOD(LoggedValues, "generated, invisible and the server's own columns do not mislead") {
    check_type("INT, a INT AS (v + 1) VIRTUAL, b TEXT AS (CONCAT(a, 'x', v)) VIRTUAL, c INT AS (v * 2) STORED",
               {"1", "2"});
    if (is_mariadb || is_mysql_8) check_type("INT, secret INT DEFAULT 5 INVISIBLE", {"1"});
    if (is_mariadb) check_type("TEXT, UNIQUE (v)", {"'a'"});
    if (is_mysql_8) {
        check_type("JSON, KEY ((CAST(v->'$.a' AS CHAR(9) ARRAY))), KEY ((CAST(v->'$.b' AS UNSIGNED ARRAY)))",
                   {R"('{"a": ["x"], "b": [1, 2]}')"});
        check_type("INT, KEY ((v + 1), v, (v * 2))", {"1"});
    }
    std::string wide = "INT";
    for (int column = 0; column < 900; ++column)
        wide += fmt::format(", c{} SMALLINT DEFAULT {}", column, column % 3 == 0 ? "NULL" : "7");
    check_type(wide, {"1"});
}

TEST_CASE_METHOD(LoggedValues, "a virtual column that the writer may have computed otherwise causes a notice") {
    Strings expressions{"HOUR(seen)"};
    if (is_mariadb) expressions.insert(expressions.end(), {"id + 1", "RAND() * 100"});
    for (const std::string& expression : expressions) {
        INFO(expression);
        db.run(
            "DROP TABLE IF EXISTS t; CREATE TABLE t (id INT PRIMARY KEY AUTO_INCREMENT, seen TIMESTAMP NULL, a INT AS "
            "(" +
            expression + ") VIRTUAL, b INT AS (a + 1) VIRTUAL)");
        follow({"t"});
        stream->watch(0, {"t", watched("t").columns, {0, 3}});
        CHECK(told("INSERT INTO t (seen) VALUES (NOW())") == Strings{"hidden t"});
        stream->watch(0, {"t", watched("t").columns, {0, 1}});
        CHECK(told("INSERT INTO t (seen) VALUES (NOW())") == Strings{"insert t 2"});
    }
}

}  // namespace
}  // namespace gmsync::binlog_tests
