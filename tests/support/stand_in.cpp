#include "support/stand_in.hpp"

#include <fmt/core.h>

namespace support {
namespace {

/// A table with a random text key, a recycle bin and the usual two stamps.
StandInTable master(const std::string& name, const std::string& key, const std::string& columns,
                    const std::string& values) {
    return {name,
            fmt::format("{} CHAR(24) PRIMARY KEY, {}, is_del TINYINT(1) NOT NULL, ctime DATETIME NOT NULL, "
                        "utime DATETIME NOT NULL, KEY (utime)",
                        key, columns),
            fmt::format("id, {}, 0, t, t", values), "utime"};
}

StandInTable relation(const std::string& name, const std::string& left, const std::string& right) {
    return {name, fmt::format("{0} CHAR(24), {1} CHAR(24), utime DATETIME, PRIMARY KEY ({0}, {1})", left, right),
            "LEFT(MD5(n % 5), 24), id, t", "utime"};
}

}  // namespace

const std::vector<StandInTable>& stand_in_masters() {
    static const std::vector<StandInTable> tables{
        master("domain", "dom_id", "seats INT UNSIGNED", "n * 50"),
        master("user", "u_id", "email VARCHAR(80), password VARCHAR(64)",
               "CONCAT('u', n, '@example.invalid'), CONCAT('hash-of-', n)"),
        master("user_sso", "sso_id", "provider ENUM('ldap', '钉钉'), access_token TEXT",
               "1 + n % 2, CONCAT('hash-of-', n)"),
        master("user_group", "ug_id", "parent_id CHAR(24)", "IF(n > 3, LEFT(MD5(n % 3), 24), NULL)"),
        relation("user_group_rel", "ug_id", "u_id"),
        master("role", "role_id", "built_in BIT(1)", "n < 4"),
        relation("role_permission_rel", "role_id", "perm_id"),
        master("permission", "perm_id", "actions SET('read', 'write', 'export')", "n % 8"),
        master("directory", "dir_id", "path VARCHAR(200)", "CONCAT('/经营分析/', n)"),
        master("page", "pg_id", "layout MEDIUMTEXT", R"(CONCAT('{"格子": [', REPEAT('"销售额", ', 150 * n), '0]}'))"),
        master("card", "cd_id", "settings JSON", "JSON_OBJECT('图表', '柱状', 'limit', n)"),
        relation("page_card_rel", "pg_id", "cd_id"),
        master("data_source", "ds_id", "row_count BIGINT, size_mb DECIMAL(12,3)", "n * 4000000000, n / 8"),
        master("field", "fd_id", "formula TEXT, weight DOUBLE", "IF(n % 2, 'SUM([金额])', NULL), n / 7e0"),
        master("data_flow", "flow_id", "graph MEDIUMBLOB", "UNHEX(SHA1(n))"),
        master("schedule", "sc_id", "send_at TIME, until DATE", "SEC_TO_TIME(n * 900), DATE(t) + INTERVAL 1 YEAR"),
        {"resource_role_rel", "resource_id CHAR(24), role_id CHAR(24)", "id, LEFT(MD5(n % 4), 24)", ""},
    };
    return tables;
}

const std::vector<StandInTable>& stand_in_histories() {
    static const std::vector<StandInTable> tables{
        {"task_status",
         "task_id CHAR(36) PRIMARY KEY, task_state VARCHAR(16), submit_time DATETIME, running_time DATETIME, "
         "finished_time DATETIME, KEY (submit_time), KEY (running_time), KEY (finished_time)",
         "UUID(), IF(n % 9, 'FINISHED', 'FAILED'), t, t, t", "finished_time"},
        {"resource_update_history",
         "id CHAR(24) PRIMARY KEY, submit_time DATETIME, begin_time DATETIME, end_time DATETIME, KEY (begin_time)",
         "id, t, t, t", "end_time"},
        {"offline_task_history", "id BIGINT PRIMARY KEY, file_bytes BIGINT, submit_time DATETIME", "n, n * 1024, t",
         ""},
        {"data_flow_history", "flow_id CHAR(24), version INT, `time` DATETIME(3), PRIMARY KEY (flow_id, version)",
         "LEFT(MD5(n % 3), 24), n, t", ""},
        {"sync_account_history", "id INT PRIMARY KEY, begin_time DATETIME, end_time DATETIME, utime TIMESTAMP NULL",
         "n, t, t, t", "utime"},
        {"schedule_log",
         "id CHAR(24) PRIMARY KEY, first_send_time DATETIME, last_send_time DATETIME, ctime DATETIME, utime DATETIME",
         "id, t, t, t, t", "last_send_time"},
        {"audit_log", "client_ip VARCHAR(45), ctime DATETIME, KEY (ctime)", "CONCAT('192.0.2.', n), t", ""},
        {"baseline_send_log", "id INT PRIMARY KEY, send_time DATETIME, ctime DATETIME", "n, t, t", "send_time"},
    };
    return tables;
}

void create_stand_in(MysqlDatabase& source) {
    for (const auto* tables : {&stand_in_masters(), &stand_in_histories()}) {
        for (const StandInTable& table : *tables) {
            source.run(fmt::format("CREATE TABLE `{}` (`serial` INT NOT NULL, title VARCHAR(40), {})", table.name,
                                   table.columns));
            add_rows(source, table, 1, stand_in_rows, "NOW() - INTERVAL n DAY");
        }
    }
}

void add_rows(MysqlDatabase& source, const StandInTable& table, int first, int last, const std::string& time) {
    source.run(
        fmt::format("INSERT INTO `{0}` SELECT n, CONCAT('华东区 ', n), {1} "
                    "FROM (SELECT n, LEFT(MD5(CONCAT('{0}', n)), 24) AS id, {2} AS t FROM {3}) seeds",
                    table.name, table.values, time, numbers(first, last)));
}

}  // namespace support
