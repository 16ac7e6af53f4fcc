#include "config/input/typed_time.hpp"

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "config_fixture.hpp"

namespace gmsync::config_test {
namespace {

using Catch::Contains;
using namespace std::chrono;

/// Half past one in the night before March 10th in the warehouse, and still the 9th in UTC.
constexpr Instant asked_at = sys_days(2026y / 3 / 9) + 17h + 30min;

std::string start_of(const std::string& text) {
    return format_time(parse_typed_time(text, "--at").start(Zone(8h), asked_at));
}
std::string end_of(const std::string& text) {
    return format_time(parse_typed_time(text, "--at").end(Zone(8h), asked_at));
}
std::string refusal_of_time(const std::string& text) {
    return refusal([&] { parse_typed_time(text, "--at"); });
}

TEST_CASE("a bare date is a whole day, however it is typed") {
    const std::string text = GENERATE("2026-03-01", "2026-3-1", "2026/3/1", "2026.03.01", "20260301", " 2026-03-01\n",
                                      "2026年3月1日", "2026年3月1号", "1 Mar 2026", "01-MAR-2026", "March 1, 2026");
    CAPTURE(text);
    CHECK(start_of(text) == "2026-03-01 00:00:00");
    CHECK(end_of(text) == "2026-03-01 23:59:59.999999");
}

TEST_CASE("a time of day is one moment, on the warehouse's clock unless it has an offset") {
    const std::string text =
        GENERATE("2026/03/01 8:00", "2026-03-01  08:00:00", "2026-03-01T08:00", "202603010800", "20260301080000",
                 "20260301T080000", "2026-3-1 8am", "2026年3月1日 8：00", "2026-03-01T00:00:00Z", "2026-03-01 0:00 UTC",
                 "2026-03-01T08:00:00+08:00", "2026-02-28 19:00 -0500", "2026-03-01 05:30+05:30");
    CAPTURE(text);
    CHECK(start_of(text) == "2026-03-01 08:00:00");
    CHECK(end_of(text) == "2026-03-01 08:00:00");
}

TEST_CASE("fractions, the twelve-hour clock and day-first dates are read where they are clear") {
    CHECK(start_of("2026-03-01 08:00:00.25") == "2026-03-01 08:00:00.25");
    CHECK(start_of("2026-03-01 12:05 AM") == "2026-03-01 00:05:00");
    CHECK(start_of("2026-03-01 12:05 pm") == "2026-03-01 12:05:00");
    CHECK(start_of("25/3/2026") == "2026-03-25 00:00:00");
    CHECK(start_of("3/25/2026") == "2026-03-25 00:00:00");
    CHECK(start_of("3/3/2026") == "2026-03-03 00:00:00");
}

TEST_CASE("relative times go by the warehouse's day") {
    CHECK(end_of("now") == "2026-03-10 01:30:00");
    CHECK(start_of("Today") == "2026-03-10 00:00:00");
    CHECK(start_of("yesterday") == "2026-03-09 00:00:00");
    CHECK(end_of("昨天") == "2026-03-09 23:59:59.999999");
    CHECK(end_of("yesterday 9:00") == "2026-03-09 09:00:00");
    CHECK(end_of("3d ago") == "2026-03-07 01:30:00");
    CHECK(end_of("90 minutes ago") == "2026-03-10 00:00:00");
}

TEST_CASE("a weekday is the latest one, and with `last` it is before today") {
    // Today is a Tuesday.
    CHECK(start_of("friday") == "2026-03-06 00:00:00");
    CHECK(end_of("Last Fri") == "2026-03-06 23:59:59.999999");
    CHECK(start_of("tuesday") == "2026-03-10 00:00:00");
    CHECK(start_of("last tuesday") == "2026-03-03 00:00:00");
    CHECK(end_of("last monday 9:30") == "2026-03-09 09:30:00");
    CHECK(start_of("monday last week") == "2026-03-02 00:00:00");
    CHECK(start_of("周五") == "2026-03-06 00:00:00");
    CHECK(start_of("星期二") == "2026-03-10 00:00:00");
}

TEST_CASE("a Chinese week runs from Monday to Sunday") {
    CHECK(start_of("上周五") == "2026-03-06 00:00:00");
    CHECK(start_of("上周一") == "2026-03-02 00:00:00");
    CHECK(start_of("上周日") == "2026-03-08 00:00:00");
    CHECK(start_of("上个星期天") == "2026-03-08 00:00:00");
    CHECK(start_of("本周一") == "2026-03-09 00:00:00");
    CHECK(start_of("这周五") == "2026-03-13 00:00:00");
    CHECK(end_of("上周五八点") == "2026-03-06 08:00:00");
}

TEST_CASE("days and spans may be typed in Chinese") {
    CHECK(start_of("今天") == "2026-03-10 00:00:00");
    CHECK(end_of("前天") == "2026-03-08 23:59:59.999999");
    for (const char* text : {"3天前", "３天前", "3 天前", "三天前", "72小时前", "七十二个小时以前"})
        CHECK(end_of(text) == "2026-03-07 01:30:00");
    CHECK(end_of("十分钟前") == "2026-03-10 01:20:00");
    for (const char* text : {"２０２６－０３－２１", "2026 年 3 月 21 日", "二〇二六年三月二十一日"})
        CHECK(end_of(text) == "2026-03-21 23:59:59.999999");
}

TEST_CASE("a time of day may be typed in Chinese") {
    for (const char* text : {"2026年3月1日 8点30分", "2026年3月1日8点半", "2026-03-01 8时30分0秒",
                             "2026年3月1号上午8:30", "２０２６年３月１日　８：３０"})
        CHECK(end_of(text) == "2026-03-01 08:30:00");
    CHECK(end_of("昨天下午3点") == "2026-03-09 15:00:00");
    CHECK(end_of("昨天晚上十点零五分") == "2026-03-09 22:05:00");
    CHECK(end_of("昨天中午12点整") == "2026-03-09 12:00:00");
    CHECK(end_of("昨天中午1点") == "2026-03-09 13:00:00");
    CHECK(end_of("今天凌晨0点") == "2026-03-10 00:00:00");
    CHECK_THAT(refusal_of_time("8点"), Contains("ambiguous"));
    CHECK_THAT(refusal_of_time("昨天25点"), Contains("no such date or time"));
    for (const char* text :
         {"昨天晚上12点", "昨天上午12点", "上上周五", "下周五", "大前天", "周八", "last friday this week"})
        CHECK_THAT(refusal_of_time(text), Contains("not a time"));
}

TEST_CASE("an ambiguous time is refused as such") {
    const std::string text = GENERATE("03/04/2026", "3.4.2026 8:00", "26-03-01", "3/4", "2026", "2026-03", "2026年3月",
                                      "260301", "2026111", "8:00", "2026-03-01 08:00 CST");
    CHECK_THAT(refusal_of_time(text), Contains("--at is '" + text + "'") && Contains("ambiguous"));
}

TEST_CASE("a refusal says what to write") {
    CHECK_THAT(refusal_of_time("6M ago"), Contains("month"));
    CHECK_THAT(refusal_of_time("03/04/2026"), Contains("2026-03-04 or 2026-04-03"));
    for (const char* text : {"2026-02-29", "2026-13-01", "2026-03-01 24:00", "2026-03-01 8:60", "13/13/2026"}) {
        CHECK_THAT(refusal_of_time(text), Contains("no such date or time"));
    }
    for (const char* text : {"", "soon", "2026-03-01 8.30", "2026-03-01 13pm", "1 Foo 2026", "1772323200"}) {
        CHECK_THAT(refusal_of_time(text), Contains("not a time") && Contains("yesterday"));
    }
    CHECK_THAT(refusal_of_time(std::string(100'000, '1')), Contains("not a time"));
}

TEST_CASE("any time comes back from each of its spellings") {
    check_property([] {
        const auto within = [](int first, int last) {
            return *rc::gen::resize(100, rc::gen::inRange(first, last + 1));
        };
        const local_days day = local_days(1970y / 1 / 1) + days(within(0, 60'000));
        const WallTime time = day + seconds(within(0, 86'399));
        const minutes offset = 15min * within(-48, 56);

        const year_month_day date(day);
        const hh_mm_ss clock(floor<seconds>(time - day));
        const std::string spelling = *rc::gen::element<std::string>(
            "{}-{}-{} {}:{}:{}", "{}/{:02}/{:02} {}:{:02}:{:02}", "{}-{:02}-{:02}T{:02}:{:02}:{:02}",
            "{}{:02}{:02}T{:02}{:02}{:02}", "{}年{}月{}日 {}：{:02}：{:02}");
        const std::string text = fmt::format(fmt::runtime(spelling), static_cast<int>(date.year()),
                                             static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                                             clock.hours().count(), clock.minutes().count(), clock.seconds().count());
        RC_ASSERT(start_of(text) == format_time(time));
        RC_ASSERT(start_of(text + format_offset(offset)) == format_time(time - offset + 8h));
    });
}

}  // namespace
}  // namespace gmsync::config_test
