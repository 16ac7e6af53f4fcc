#include "model/time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "model/usual_time.hpp"

namespace gmsync {
namespace {

using namespace std::chrono;

/// Takes fixed-width fields off the front of a text. Hand-made because it runs several times for every row.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    [[nodiscard]] bool done() const { return rest_.empty(); }

    bool take(char expected) {
        if (rest_.empty() || rest_.front() != expected) return false;
        rest_.remove_prefix(1);
        return true;
    }

    bool number(std::size_t width, int& value) {
        if (rest_.size() < width) return false;
        int result = 0;
        for (std::size_t i = 0; i < width; ++i) {
            if (rest_[i] < '0' || rest_[i] > '9') return false;
            result = result * 10 + (rest_[i] - '0');
        }
        rest_.remove_prefix(width);
        value = result;
        return true;
    }

private:
    std::string_view rest_;
};

std::optional<Duration> scan_time_of_day(Scanner& in) {
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (!in.number(2, hour) || !in.take(':') || !in.number(2, minute)) return std::nullopt;
    if (in.take(':') && !in.number(2, second)) return std::nullopt;
    if (hour > 23 || minute > 59 || second > 59) return std::nullopt;
    Duration time = hours(hour) + minutes(minute) + seconds(second);
    if (in.take('.')) {
        int digit = 0;
        if (!in.number(1, digit)) return std::nullopt;
        int unit = 100'000;
        do {
            time += Duration(digit * unit);
            unit /= 10;
        } while (in.number(1, digit));
    }
    return time;
}

std::optional<seconds> scan_offset(Scanner& in) {
    in.take(' ');
    if (in.take('Z') || in.take('z')) return seconds(0);
    const bool west = in.take('-');
    int hour = 0;
    int minute = 0;
    int second = 0;
    if ((!west && !in.take('+')) || !in.number(2, hour)) return std::nullopt;
    if (in.take(':') ? !in.number(2, minute) : !in.done() && !in.number(2, minute)) return std::nullopt;
    if (in.take(':') && !in.number(2, second)) return std::nullopt;
    if (hour > 18 || minute > 59 || second > 59) return std::nullopt;
    const seconds offset = hours(hour) + minutes(minute) + seconds(second);
    return west ? -offset : offset;
}

/// Returns the end of what it wrote.
template <int Width>
char* put_digits(char* out, unsigned value) {
    for (int place = Width - 1; place >= 0; --place, value /= 10) out[place] = static_cast<char>('0' + value % 10);
    return out + Width;
}

template <int Width>
char* put_field(char* out, char separator, long value) {
    *out = separator;
    return put_digits<Width>(out + 1, static_cast<unsigned>(value));
}

char* put_date(char* out, WallTime time) {
    const year_month_day date(floor<days>(time));
    const auto number = static_cast<unsigned>(static_cast<int>(date.year()));
    out = number > 9999 ? put_digits<5>(out, number) : put_digits<4>(out, number);
    return put_field<2>(put_field<2>(out, '-', static_cast<unsigned>(date.month())), '-',
                        static_cast<unsigned>(date.day()));
}

}  // namespace

std::optional<IsoTime> parse_iso(std::string_view text) {
    if (const auto usual = parse_whole_seconds(text)) return IsoTime{*usual, true};
    Scanner in(text);
    int y = 0;
    int m = 0;
    int d = 0;
    if (!in.number(4, y) || !in.take('-') || !in.number(2, m) || !in.take('-') || !in.number(2, d)) return std::nullopt;
    const year_month_day date{year(y), month(m), day(d)};
    if (y == 0 || !date.ok()) return std::nullopt;
    IsoTime result{.wall = local_days(date)};
    if (in.done()) return result;

    if (!in.take(' ') && !in.take('T') && !in.take('t')) return std::nullopt;
    const auto time = scan_time_of_day(in);
    if (!time) return std::nullopt;
    result.wall += *time;
    result.has_time = true;
    if (in.done()) return result;

    result.offset = scan_offset(in);
    if (!result.offset || !in.done()) return std::nullopt;
    return result;
}

std::string format_date(WallTime time) {
    std::array<char, 12> text{};
    return {text.data(), put_date(text.data(), time)};
}

std::string format_time(WallTime time) {
    std::array<char, 32> text{};
    const hh_mm_ss<Duration> clock(time - start_of_day(time));
    char* end = put_field<2>(put_date(text.data(), time), ' ', clock.hours().count());
    end = put_field<2>(put_field<2>(end, ':', clock.minutes().count()), ':', clock.seconds().count());
    if (clock.subseconds().count() != 0) {
        end = put_field<6>(end, '.', clock.subseconds().count());
        while (end[-1] == '0') --end;
    }
    return {text.data(), end};
}

std::string boundary_text(WallTime time) {
    if (time == start_of_day(time)) return format_date(time);
    std::string text = format_time(time);
    if (text.ends_with(":00")) text.resize(text.size() - 3);
    return text;
}

std::string format_offset(seconds offset) {
    const auto total = std::abs(offset.count());
    auto text = fmt::format("{}{:02}:{:02}", offset.count() < 0 ? '-' : '+', total / 3600, total / 60 % 60);
    if (total % 60 != 0) text += fmt::format(":{:02}", total % 60);
    return text;
}

std::string to_the_second(WallTime time) {
    return format_time(whole_seconds(time));
}

std::string to_the_minute(WallTime time) {
    return format_time(time).substr(0, std::string_view("2026-03-01 08:00").size());
}

}  // namespace gmsync
