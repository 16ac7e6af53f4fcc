#include <fmt/core.h>

#include <bit>
#include <catch2/catch.hpp>
#include <cmath>
#include <ctime>

#include "config_fixture.hpp"
#include "model/text.hpp"
#include "model/value.hpp"
#include "unit/times.hpp"

namespace gmsync {
namespace {

using namespace std::chrono_literals;
using config_test::check_property;
using config_test::text_of;
using Kind = ValueKind;

const Zone beijing(8h);

std::string canonical_of(ColumnType type, std::string_view text) {
    std::string scratch;
    return std::string(canonical(type, text, scratch));
}

std::string stamp_of(Cell cell) {
    const auto stamp = read_stamp(cell, beijing);
    return stamp ? format_time(*stamp) : "none";
}

/// From the year 1 to 9999.
WallTime any_time() {
    const auto first = at("0001-01-01").time_since_epoch().count();
    const auto last = at("9999-12-31 23:59:59.999999").time_since_epoch().count();
    return WallTime(Duration(*rc::gen::resize(100, rc::gen::inRange(first, last + 1))));
}

TEST_CASE("a number has one spelling") {
    CHECK(canonical_of({Kind::Int32}, "00042") == "42");
    CHECK(canonical_of({Kind::Int32}, "1000") == "1000");
    CHECK(canonical_of({Kind::Decimal, 9, 3}, "-012.500") == "-12.5");
    CHECK(canonical_of({Kind::Decimal, 9, 3}, "100.000") == "100");
    CHECK(canonical_of({Kind::Decimal, 9, 3}, "-0.000") == "0");
    CHECK(canonical_of({Kind::Double}, "1.25e3") == "1250");
    CHECK(canonical_of({Kind::Double}, "1e-5") == "0.00001");
    CHECK(canonical_of({Kind::Double}, "1000000000000000") == "1e+15");
    CHECK(canonical_of({Kind::Double}, "-0.0") == "-0");
    CHECK(format_double(0.1 + 0.2) == "0.30000000000000004");
    CHECK(format_double(1.2345678F) == "1.2345677614212036");
}

TEST_CASE("a time has one spelling, and an instant's is in UTC") {
    CHECK(canonical_of({Kind::Date}, "2026-03-01 00:00:00") == "2026-03-01");
    CHECK(canonical_of({Kind::DateTime}, "2026-03-01 08:00:00.000000") == "2026-03-01 08:00:00");
    CHECK(canonical_of({Kind::DateTime}, "2026-03-01T08:00:10.50") == "2026-03-01 08:00:10.5");
    CHECK(canonical_of({Kind::DateTime}, "2026-03-01") == "2026-03-01 00:00:00");
    CHECK(canonical_of({Kind::Timestamp}, "2026-03-01 07:00:00.500+08") == "2026-02-28 23:00:00.5+00:00");
    CHECK(canonical_of({Kind::Time}, "-838:59:50.000") == "-838:59:50");
}

TEST_CASE("strings, and texts that are no value of their type, stay as they are") {
    const auto sample = GENERATE(table<ValueKind, std::string>({{Kind::Text, "007.50"},
                                                                {Kind::Binary, "1.0"},
                                                                {Kind::Int64, "0x10"},
                                                                {Kind::Decimal, "1.2.30"},
                                                                {Kind::Double, "1e999"},
                                                                {Kind::Date, "2026-00-15"},
                                                                {Kind::DateTime, "0000-00-00 00:00:00"},
                                                                {Kind::DateTime, "2026-03-01T08:00:00.123456789"},
                                                                {Kind::DateTime, "2026-03-01T08:00:00+08:00"},
                                                                {Kind::Timestamp, "0000-00-00 00:00:00"}}));
    CHECK(canonical_of({std::get<0>(sample)}, std::get<1>(sample)) == std::get<1>(sample));
}

TEST_CASE("the canonical form of any text is its own canonical form") {
    check_property([] {
        const std::string text = *rc::gen::element<std::string>("", "2026-03-01", "2026-03-01 08:00:00", "12:00:00") +
                                 *rc::gen::scale(0.3, text_of({"0", "00", "5", ".", "-", "e", "+08", "Z", "T08:00"}));
        for (std::size_t kind = 0; kind < names(Kind{}).size(); ++kind) {
            const ColumnType type{static_cast<ValueKind>(kind)};
            RC_ASSERT(canonical_of(type, canonical_of(type, text)) == canonical_of(type, text));
        }
    });
}

TEST_CASE("zeros around a decimal change nothing, and padding puts back those of its scale") {
    check_property([] {
        const int cents = *rc::gen::nonZero<int>();
        const auto size = std::abs(std::int64_t{cents});
        const auto printed = [&](std::string_view zeros) {
            return fmt::format("{0}{1}{2}.{3:02}{1}", cents < 0 ? "-" : "", zeros, size / 100, size % 100);
        };
        const ColumnType type{Kind::Decimal, 12, 2};
        const std::string value = canonical_of(type, printed("000"));
        std::string scratch;
        RC_ASSERT(std::string(padded(type, value, scratch)) == printed(""));
        RC_ASSERT(canonical_of({Kind::Double}, printed("")) == value);
    });
}

TEST_CASE("a double's canonical form keeps every bit") {
    check_property([] {
        const auto number = std::bit_cast<double>(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
        RC_PRE(std::isfinite(number));
        const std::string value = canonical_of({Kind::Double}, fmt::format("{:.17g}", number));
        RC_ASSERT(std::bit_cast<std::uint64_t>(std::strtod(value.c_str(), nullptr)) ==
                  std::bit_cast<std::uint64_t>(number));
    });
}

TEST_CASE("a value is respelled for a wider column as the source would respell it") {
    CHECK(conform({Kind::Decimal, 10, 2}, {Kind::Text}, "12.5", beijing) == "12.50");
    CHECK(conform({Kind::Decimal, 10, 2}, {Kind::Text}, "n/a", beijing) == "n/a");
    CHECK(conform({Kind::Decimal, 10, 2}, {Kind::Decimal, 12, 4}, "12.5", beijing) == "12.5");
    CHECK(conform({Kind::Time, 0, 3}, {Kind::Binary}, "-01:00:00", beijing) == "-01:00:00.000");
    CHECK(conform({Kind::Date}, {Kind::DateTime}, "0000-00-00", beijing) == "0000-00-00 00:00:00");
    CHECK(conform({Kind::Timestamp}, {Kind::DateTime}, "2026-02-28 23:00:00+00:00", beijing) == "2026-03-01 07:00:00");
    std::string scratch;
    CHECK(displayed({Kind::Timestamp, 0, 3}, "2026-02-28 23:00:00.5+00:00", beijing, scratch) ==
          "2026-03-01 07:00:00.500+08:00");
}

TEST_CASE("a stamp is read from a date, ISO text, or epoch seconds or milliseconds") {
    for (const char* text : {"2026-03-01 08:00:00", "2026-03-01T08:00", "2026-03-01T00:00:00Z",
                             "2026-02-28 19:00:00-0500", "1772323200", "1772323200000"}) {
        CHECK(stamp_of(text) == "2026-03-01 08:00:00");
    }
    CHECK(stamp_of("2026-03-01") == "2026-03-01 00:00:00");
    CHECK(stamp_of("1772323200250") == "2026-03-01 08:00:00.25");
    CHECK(stamp_of(std::nullopt) == "none");
    for (const char* text :
         {"", "0", "-1772323200", "20260301", "9223372036854775807", "0000-00-00 00:00:00", "soon"}) {
        CHECK(stamp_of(text) == "none");
    }
}

TEST_CASE("times that do not exist, or have more after them, are refused") {
    const std::string text =
        GENERATE("2026-02-29", "0000-01-01", "2026-3-1", "2026-03-01 24:00", "2026-03-01 08", "2026-03-01 08:00:60",
                 "2026-03-01 08:00:00.", "2026-03-01 08:00+19", "2026-03-01x", "2026-03-01 08:00Z ");
    CHECK_FALSE(parse_iso(text));
}

TEST_CASE("a time is written as the C library writes it, and read back with any offset") {
    check_property([] {
        const WallTime time = any_time();
        const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
        std::tm parts{};
        gmtime_r(&seconds, &parts);
        RC_ASSERT(format_time(whole_seconds(time)) == fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}",
                                                                  parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
                                                                  parts.tm_hour, parts.tm_min, parts.tm_sec));
        const std::chrono::seconds offset(*rc::gen::inRange(-18 * 3600, 18 * 3600));
        const IsoTime read = parse_iso(format_time(time) + format_offset(offset)).value();
        RC_ASSERT(read.wall == time);
        RC_ASSERT(read.offset == offset);
        RC_ASSERT(at(format_date(time)) == start_of_day(time));
    });
}

TEST_CASE("a zone is an offset or a name, and never the host's") {
    for (const char* text : {"+08:00", "+8", "+0800", "utc+8", "GMT+08"}) CHECK(Zone::parse(text) == beijing);
    CHECK(Zone::parse("-3:30").value().name() == "-03:30");
    CHECK(Zone::parse("UTC") == Zone());
    CHECK(Zone::parse("asia/shanghai").value().name() == "Asia/Shanghai");
    for (const char* text : {"", "8", "+25", "localtime", "Mars/Olympus", "Asia", "Asia/../UTC", "/UTC", "zone.tab"})
        CHECK_FALSE(Zone::parse(text));
}

TEST_CASE("a repeated hour means its earlier moment, and a skipped one the skip") {
    const Zone new_york = Zone::parse("America/New_York").value();
    const auto in_utc = [&](std::string_view wall) { return format_time(as_utc_wall(new_york.instant(at(wall)))); };
    CHECK(in_utc("2026-11-01 01:30") == "2026-11-01 05:30:00");
    CHECK(in_utc("2026-03-08 02:30") == "2026-03-08 07:00:00");
    CHECK(in_utc("1969-07-20 16:17:40.25") == "1969-07-20 20:17:40.25");
    CHECK(format_time(new_york.wall(Zone().instant(at("2026-11-01 06:30")))) == "2026-11-01 01:30:00");
}

TEST_CASE("text is repaired and cut between characters, and patterns ignore case") {
    CHECK(repair_utf8("观\xe8\xbf!\xed\xa0\x80") == "观\uFFFD\uFFFD!\uFFFD\uFFFD\uFFFD");
    CHECK_FALSE(is_utf8("eight bytes and more \xc0\xaf"));
    CHECK(utf8_prefix("观远", 5) == "观");
    CHECK(same_name("Größe", "GRÖßE"));
    CHECK(matches_pattern("*pwd*", "old_PWD"));
    CHECK_FALSE(matches_pattern("ab*ba", "aba"));
}

}  // namespace
}  // namespace gmsync
