#pragma once

#include <algorithm>

#include "model/time.hpp"

namespace gmsync {

/// Parses `2026-03-01 08:00:00`, which nearly every time is, without a branch for each character. It is inline, as a
/// load parses ten of these for each row. parse_iso() takes the other spellings too.
[[gnu::always_inline, gnu::flatten]] inline std::optional<WallTime> parse_whole_seconds(std::string_view text) {
    using namespace std::chrono;
    if (text.size() != 19 || text[4] != '-' || text[7] != '-' || text[10] != ' ' || text[13] != ':' || text[16] != ':')
        return std::nullopt;
    const auto digit = [&](std::size_t place) { return static_cast<unsigned char>(text[place]) - unsigned{'0'}; };
    const auto pair = [&](std::size_t place) { return digit(place) * 10 + digit(place + 1); };
    const auto greater = [&](std::size_t place) { return std::max(digit(place), digit(place + 1)); };
    if (std::max({greater(0), greater(2), greater(5), greater(8), greater(11), greater(14), greater(17)}) > 9)
        return std::nullopt;
    const year_month_day date{year(static_cast<int>(pair(0) * 100 + pair(2))), month(pair(5)), day(pair(8))};
    if (date.year() == year(0) || !date.ok() || pair(11) > 23 || pair(14) > 59 || pair(17) > 59) return std::nullopt;
    return local_days(date) + seconds(pair(11) * 3600 + pair(14) * 60 + pair(17));
}

}  // namespace gmsync
