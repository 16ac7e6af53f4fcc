#include "model/time.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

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

void append_digits(std::string& out, long value, std::size_t width) {
    out.append(width, '0');
    for (auto digit = out.rbegin(); width > 0; --width, ++digit, value /= 10) {
        *digit = static_cast<char>('0' + value % 10);
    }
}

void append_date(std::string& out, WallTime time) {
    const year_month_day date(floor<days>(time));
    append_digits(out, static_cast<int>(date.year()), date.year() > year(9999) ? 5 : 4);
    out += '-';
    append_digits(out, static_cast<unsigned>(date.month()), 2);
    out += '-';
    append_digits(out, static_cast<unsigned>(date.day()), 2);
}

}  // namespace

std::optional<IsoTime> parse_iso(std::string_view text) {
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
    std::string out;
    append_date(out, time);
    return out;
}

std::string format_time(WallTime time) {
    std::string out;
    out.reserve(32);
    append_date(out, time);
    const hh_mm_ss<Duration> clock(time - start_of_day(time));
    out += ' ';
    append_digits(out, clock.hours().count(), 2);
    out += ':';
    append_digits(out, clock.minutes().count(), 2);
    out += ':';
    append_digits(out, clock.seconds().count(), 2);
    if (clock.subseconds().count() != 0) {
        out += '.';
        append_digits(out, clock.subseconds().count(), 6);
        out.erase(out.find_last_not_of('0') + 1);
    }
    return out;
}

std::string format_offset(seconds offset) {
    const auto total = std::abs(offset.count());
    auto text = fmt::format("{}{:02}:{:02}", offset.count() < 0 ? '-' : '+', total / 3600, total / 60 % 60);
    if (total % 60 != 0) text += fmt::format(":{:02}", total % 60);
    return text;
}

std::string describe(Duration duration) {
    struct Unit {
        Duration length;
        std::string_view name;
    };
    constexpr std::array units{Unit{one_day, "day"}, Unit{hours(1), "hour"}, Unit{minutes(1), "minute"}};
    Unit unit{seconds(1), "second"};
    for (const Unit& candidate : units) {
        if (abs(duration) < candidate.length) continue;
        unit = candidate;
        break;
    }
    const double exact = static_cast<double>(duration.count()) / static_cast<double>(unit.length.count());
    const double shown = std::abs(exact) < 10 ? std::round(exact * 10) / 10 : std::round(exact);
    return fmt::format("{} {}{}", shown, unit.name, shown == 1 ? "" : "s");
}

}  // namespace gmsync
