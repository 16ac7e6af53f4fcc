#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/time.hpp"

namespace gmsync {

struct ZoneRules;

/// A fixed UTC offset or a tzdata zone. The host's own zone is never consulted.
class Zone {
public:
    /// The default is UTC.
    Zone() = default;
    explicit Zone(std::chrono::seconds offset) : offset_(offset) {}

    /// Reads `+08:00`, `+8`, `UTC+8`, `UTC` or `Asia/Shanghai`, in any letter case. Named zones are in `$TZDIR`, or
    /// else in /usr/share/zoneinfo.
    static std::optional<Zone> parse(std::string_view text);

    [[nodiscard]] std::string name() const;
    [[nodiscard]] bool is_fixed() const { return rules_ == nullptr; }
    [[nodiscard]] std::chrono::seconds offset_at(Instant instant) const;
    [[nodiscard]] WallTime wall(Instant instant) const { return as_utc_wall(instant) + offset_at(instant); }
    /// In a repeated hour it gives the earlier moment, and in a skipped hour the moment of the skip.
    [[nodiscard]] Instant instant(WallTime wall) const;
    /// Returns the time on this zone's clock. It is converted if the text gave an offset, and else taken as written.
    [[nodiscard]] WallTime wall(const IsoTime& time) const;

    bool operator==(const Zone&) const = default;

private:
    std::chrono::seconds offset_{0};
    const ZoneRules* rules_ = nullptr;
};

inline std::string to_the_second(Instant time, const Zone& zone) {
    return to_the_second(zone.wall(time));
}

}  // namespace gmsync
