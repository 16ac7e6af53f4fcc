#include <regex>

#include "scenario/alerts/alerted_site.hpp"

using namespace support;

namespace {

/// A `*` stands for a part of a line that differs from run to run, or that another test holds to its words.
struct BothLanguages {
    std::string english;
    std::string chinese;
};

std::string as_regex(const std::string& text) {
    return std::regex_replace(std::regex_replace(text, std::regex(R"([\[\]().])"), R"(\$&)"), std::regex(R"(\*)"),
                              ".*");
}

/// A site that tells all six channels, in the language that the test is run with.
struct WatchedSite : AlertedSqliteSite {
    WatchedSite() {
        json channels = services.all_channels();
        // The test's certificate would expire as the clock moves on.
        channels.back() = {{"type", "email"},
                           {"url", services.origin("smtp")},
                           {"from", "gmsync@example.com"},
                           {"to", "dba@example.com"}};
        configure(
            *this,
            {{"site", "生产"}, {"lang", language}, {"notify", channels}, {"heartbeat_url", services.heartbeat_url()}});
    }

    void expect_silence(const Strings& arguments, int exit_code) {
        CHECK(alerts_of(arguments, exit_code) == silence);
        for (const std::string& type : Services::types) CHECK(services.take(type).empty());
    }

    void expect_message(const Strings& arguments, int exit_code, const std::string& alerts, const BothLanguages& text) {
        CHECK(alerts_of(arguments, exit_code) == Strings{alerts});
        for (const char* type : {"dingtalk", "feishu", "wecom", "slack", "email"}) {
            CAPTURE(type);
            const Strings texts = services.take_texts(type);
            REQUIRE(texts.size() == 1);
            CHECK_THAT(texts[0], Catch::Matches(as_regex(language == "zh" ? text.chinese : text.english)));
        }
    }

    const std::string language = GENERATE("en", "zh");
};

const Strings cron_sync{"sync", "--quiet"};
const Strings cron_check{"status", "--check", "--quiet"};
const Strings cron_backup{"archive", "backup", "--quiet", "--dir", "backups"};

}  // namespace

TEST_CASE_METHOD(WatchedSite, "a day of failures and recoveries gives one message for each change") {
    expect_silence(cron_sync, 0);
    expect_silence(cron_check, 0);
    CHECK(services.take("heartbeat").size() == 1);

    set_password("rotated");
    expect_message(
        cron_sync, 1, "firing unreachable source",
        {"[gmsync] 生产: 1 problem\n"
         "[source unreachable] cannot connect to mysql://*: Access denied *; check the account and its password",
         "[gmsync] 生产：1 个问题\n"
         "[源库连接失败] 无法连接 mysql://*Access denied *请检查账号和密码"});
    wait(10min);
    expect_silence(cron_sync, 1);
    expect_silence(cron_check, 3);
    CHECK(services.take("heartbeat").empty());
    wait(110min);
    set_password(reader_password);
    expect_message(cron_sync + Strings{"--kind", "history"}, 0, "resolved unreachable source",
                   {"[gmsync] 生产: 1 resolved\n"
                    "[resolved] the source can be reached again, after 2 hours",
                    "[gmsync] 生产：1 项已恢复\n"
                    "[已恢复] 源库已恢复连接，中断了 2 小时"});
    // `note` has not been synced since the outage, which is no second problem.
    expect_silence(cron_check, 3);
    CHECK(services.take("heartbeat").size() == 1);

    wait(1h);
    source.run("ALTER TABLE note ADD COLUMN mobile VARCHAR(20); UPDATE note SET mobile = '13800138000', utime = NOW()");
    source.run("CREATE TABLE invoice (id INT PRIMARY KEY); DELETE FROM job WHERE id BETWEEN 3 AND 5");
    expect_message(
        cron_sync, 0,
        "firing rows_deleted job, firing sensitive_column note, firing schema_changed note, firing new_table invoice",
        {"[gmsync] 生产: 1 problem, 3 notices\n"
         "[rows deleted] job: the source lost 3 rows *; `gmsync status --ack --table job` acknowledges this, and "
         "`gmsync history changes *\n"
         "[sensitive column] note: *mobile (phone numbers); `gmsync inspect` *\n"
         "[schema changed] note: *mobile*; check the reports and exports that read it\n"
         "[new table] invoice: it is new in the source, and is not archived; *`gmsync sync --all`",
         "[gmsync] 生产：1 个问题，3 条通知\n"
         "[数据被删除] job：源库有 3 行*；可用 `gmsync status --ack --table job` 确认，用 `gmsync history changes *\n"
         "[敏感字段] note：*mobile（电话号码）；`gmsync inspect` *\n"
         "[表结构变更] note：*mobile*请检查读取该表的报表和导出\n"
         "[新表] invoice：源库新增的表，尚未归档；*`gmsync sync --all`"});
    expect_silence(cron_sync, 0);
    expect_silence(cron_check, 0);

    wait(1h);
    hide_table("note");
    expect_message(cron_sync, 1, "firing failed note",
                   {"[gmsync] 生产: 1 problem\n"
                    "[sync failed] note: the source no longer has it*Grant SELECT on it again*",
                    "[gmsync] 生产：1 个问题\n"
                    "[同步失败] note：源库已没有该表*SELECT 权限*"});
    expect_silence(cron_check, 3);
    expect_silence(cron_sync + Strings{"--table", "job"}, 0);
    write_file(folder / "backups", "");
    expect_message(cron_backup, 1, "firing failed backup",
                   {"[gmsync] 生产: 1 problem\n"
                    "[backup failed] cannot write the backup to *: Not a directory; check the path*",
                    "[gmsync] 生产：1 个问题\n"
                    "[备份失败] 无法把备份写入 *请检查路径*"});

    wait(22h);
    expect_silence(cron_sync, 1);
    wait(2h);
    expect_message(cron_check, 3, "still failed note, firing stale note, still rows_deleted job",
                   {"[gmsync] 生产: 3 problems\n"
                    "[sync failed, first seen 1 day ago] note: the source no longer has it*\n"
                    "[stale] note: last synced 1 day ago, and the limit is 1 day; check that the cron job runs*\n"
                    "[rows deleted, first seen 1 day ago] job: *the source lost 3 rows *",
                    "[gmsync] 生产：3 个问题\n"
                    "[同步失败，1 天前首次发现] note：源库已没有该表*\n"
                    "[同步延迟] note：上次同步是 1 天前，上限是 1 天；请检查定时任务是否在运行*\n"
                    "[数据被删除，1 天前首次发现] job：*源库有 3 行*"});
    expect_silence(cron_sync, 1);

    show_table("note");
    expect_message(cron_sync, 0, "resolved failed note, resolved stale note",
                   {"[gmsync] 生产: 2 resolved\n"
                    "[resolved] note: the sync no longer fails, after 1 day\n"
                    "[resolved] note: it is no longer stale",
                    "[gmsync] 生产：2 项已恢复\n"
                    "[已恢复] note：同步已恢复正常，故障持续了 1 天\n"
                    "[已恢复] note：同步延迟已恢复正常"});
    std::filesystem::remove(folder / "backups");
    expect_message(cron_backup, 0, "resolved failed backup",
                   {"[gmsync] 生产: 1 resolved\n"
                    "[resolved] the backup no longer fails, after 1 day",
                    "[gmsync] 生产：1 项已恢复\n"
                    "[已恢复] 备份已恢复正常，故障持续了 1 天"});
    expect_silence({"status", "--ack", "--table", "job"}, 0);
    expect_message(cron_check, 0, "resolved rows_deleted job",
                   {"[gmsync] 生产: 1 resolved\n"
                    "[resolved] job: the finding 'rows deleted' is acknowledged or over a week old",
                    "[gmsync] 生产：1 项已恢复\n"
                    "[已恢复] job：“数据被删除”已确认或已超过一周"});

    wait(25h);
    expect_silence(cron_sync, 0);
    expect_silence(cron_check, 0);
    expect_silence(cron_backup, 0);
}
