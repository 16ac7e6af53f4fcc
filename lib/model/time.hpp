#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace gmsync {

using Duration = std::chrono::microseconds;
/// A moment, the same everywhere.
using Instant = std::chrono::sys_time<Duration>;
/// A time as a wall clock shows it, which only a Zone can tie to an Instant.
using WallTime = std::chrono::local_time<Duration>;

/// A reading of a monotonic clock, which measures waits but tells no date.
using SteadyTime = std::chrono::time_point<std::chrono::steady_clock, Duration>;

inline constexpr Duration one_day = std::chrono::hours(24);

/// A time as written in ISO 8601, and what the text said beside it.
struct IsoTime {
    WallTime wall;
    bool has_time = false;
    std::optional<std::chrono::seconds> offset;
};

/// Reads `2026-03-01[( |T)08:00[:00[.5]]][Z|+08|+0800|+08:00]`. Dates that do not exist are refused.
std::optional<IsoTime> parse_iso(std::string_view text);

/// Gives `2026-03-01`.
std::string format_date(WallTime time);
/// Gives `2026-03-01 08:00:00`, with a fraction only where there is one.
std::string format_time(WallTime time);
/// Leaves out the parts that are zero at the end, because where times are compared as text, midnight must equal a bare
/// date.
std::string boundary_text(WallTime time);
/// Gives `+08:00`.
std::string format_offset(std::chrono::seconds offset);

inline std::int64_t epoch_seconds(Instant time) {
    return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
}
inline std::int64_t epoch_milliseconds(Instant time) {
    return std::chrono::floor<std::chrono::milliseconds>(time).time_since_epoch().count();
}

inline WallTime start_of_day(WallTime time) {
    return std::chrono::floor<std::chrono::days>(time);
}
inline WallTime whole_seconds(WallTime time) {
    return std::chrono::floor<std::chrono::seconds>(time);
}
/// Writes a time without its fraction, as in `2026-03-01 08:00:00`.
std::string to_the_second(WallTime time);
std::string to_the_minute(WallTime time);
inline WallTime as_utc_wall(Instant instant) {
    return WallTime(instant.time_since_epoch());
}
inline Instant host_now() {
    return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

}  // namespace gmsync
