#pragma once

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "contract/rows.hpp"

namespace gmsync::contract {

/// Every kind, on both sides of each size at which a warehouse or widen() treats it differently.
inline const std::vector<ColumnType> sample_types{
    {ValueKind::Int16},
    {ValueKind::Int32},
    {ValueKind::Int64},
    {ValueKind::WideInt},
    {ValueKind::Decimal, 10, 2},
    {ValueKind::Decimal, 15, 15},
    {ValueKind::Decimal, 65, 30},
    {ValueKind::Float},
    {ValueKind::Double},
    {ValueKind::Date},
    {ValueKind::DateTime},
    {ValueKind::DateTime, 0, 6},
    {ValueKind::Timestamp},
    {ValueKind::Timestamp, 0, 3},
    {ValueKind::Time},
    {ValueKind::Time, 0, 3},
    {ValueKind::Text, 40},
    {ValueKind::Binary},
};

/// Canonical values as a source may give them: a type's edges, texts that are no value of it, and seeded random ones.
class SampleValues {
public:
    Row of(ColumnType type) {
        using namespace std::string_literals;
        Strings texts = edges(type);
        texts.insert(texts.end(), {"", "n/a", "\\N", "观远😀 \"\t\r\n\\", "a\0b"s, "\xff\xfe"});
        for (int i = 0; i < 20; ++i) texts.push_back(random_text(type));
        Row values{null};
        std::string scratch;
        for (const std::string& text : texts) values.emplace_back(canonical(type, text, scratch));
        return values;
    }

private:
    static Strings edges(ColumnType type) {
        const std::string nines = std::string(type.scale, '9');
        const std::string last_fraction = type.scale == 0 ? "" : "." + nines;
        switch (type.kind) {
        case ValueKind::Int16: return {"0", "-32768", "32767"};
        case ValueKind::Int32: return {"0", "-2147483648", "2147483647"};
        case ValueKind::Int64: return {"-9223372036854775808", "9223372036854775807", "1.5", "1e+20"};
        case ValueKind::WideInt: return {"0", "-9223372036854775808", "9223372036854775808", "18446744073709551615"};
        case ValueKind::Decimal:
            // SQLite lets a column of any declared precision hold the last two.
            return {"0",
                    "-0.5",
                    "0" + std::string(type.precision - type.scale, '9') + last_fraction,
                    "0." + std::string(type.scale - 1, '0') + "1",
                    "0.125",
                    "9007199254740993"};
        case ValueKind::Float: return {"0", "-0", "16777216", format_double(1e-45F), format_double(3.4028235e38F)};
        case ValueKind::Double:
            return {"-0", "100", "0.00001", "1e14", "1e15", "1e18", "5e-324", "1.7976931348623157e308", "-inf"};
        case ValueKind::Date: return {"0001-01-01", "9999-12-31", "0000-00-00", "2026-00-15", "2026-02-30"};
        case ValueKind::DateTime:
            return {"1000-01-01 00:00:00", "9999-12-31 23:59:59" + last_fraction, "2026-03-08 02:30:00",
                    "0000-00-00 00:00:00", "2026-03-01 08:00:00.123456789",       "2026-03-01 08:00:00+08:00"};
        case ValueKind::Timestamp:
            // The middle two share one wall-clock time in New York.
            return {"1970-01-01 00:00:01", "2026-11-01 05:30:00", "2026-11-01 06:30:00", "0000-00-00 00:00:00"};
        case ValueKind::Time: return {"00:00:00", "-838:59:59", "100:00:00" + last_fraction, "-00:00:01"};
        case ValueKind::Text:
            return {"NULL",           " 1", "007", "1.50", "1e5", "-0", "12:30", "1:00:00", "2026-03-01T08:00",
                    R"({"hex":"00"})"};
        case ValueKind::Binary: break;
        }
        return {"\\x00", "123"};
    }

    std::string random_text(ColumnType type) {
        const std::string sign = below(2) == 0 ? "-" : "";
        const std::string fraction = type.scale == 0 ? "" : "." + digits(1 + below(type.scale));
        const auto time = [&](std::string_view from, std::uint64_t years) {
            return at(from) + std::chrono::seconds(below(years * 365 * 86400));
        };
        switch (type.kind) {
        case ValueKind::Int16: return std::to_string(static_cast<std::int16_t>(random_()));
        case ValueKind::Int32: return std::to_string(static_cast<std::int32_t>(random_()));
        case ValueKind::Int64: return std::to_string(static_cast<std::int64_t>(random_()));
        case ValueKind::WideInt: return std::to_string(random_());
        case ValueKind::Decimal: return sign + "0" + digits(below(type.precision - type.scale + 1)) + fraction;
        case ValueKind::Float: return sign + format_double(static_cast<float>(real()));
        case ValueKind::Double: return sign + format_double(real());
        case ValueKind::Date: return format_date(time("1000-01-01", 9000));
        case ValueKind::DateTime: return format_time(time("1000-01-01", 9000)) + fraction;
        case ValueKind::Timestamp: return format_time(time("1971-01-01", 130)) + fraction;
        case ValueKind::Time: {
            const std::uint64_t seconds = 1 + below(838 * 3600);
            return fmt::format("{}{:02}:{:02}:{:02}{}", sign, seconds / 3600, seconds / 60 % 60, seconds % 60,
                               fraction);
        }
        default: break;
        }
        std::string bytes(below(12), '\0');
        const int alphabet = below(2) == 0 ? 128 : 256;
        for (char& byte : bytes) byte = static_cast<char>(below(alphabet));
        return bytes;
    }

    std::uint64_t below(std::uint64_t bound) { return random_() % bound; }

    std::string digits(std::size_t count) {
        std::string text(count, '0');
        for (char& digit : text) digit = static_cast<char>('0' + below(10));
        return text;
    }

    double real() {
        const auto mantissa = static_cast<double>(random_() >> 11U);
        return std::ldexp(mantissa, static_cast<int>(below(140)) - 123);
    }

    std::mt19937_64 random_{20260301};
};

}  // namespace gmsync::contract
