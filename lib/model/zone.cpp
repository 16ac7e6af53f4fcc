#include "model/zone.hpp"

#include <date/tz.h>

#include "model/text.hpp"

namespace gmsync {
namespace {

using std::chrono::seconds;

std::optional<seconds> parse_offset(std::string text) {
    if (text.starts_with("utc") || text.starts_with("gmt")) {
        text.erase(0, 3);
        if (text.empty()) return seconds(0);
    }
    if (text.size() == 2 || text.find(':') == 2) text.insert(1, "0");
    if (text != "z" && !text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
    const auto time = parse_iso("2000-01-01 00:00" + text);
    return time ? time->offset : std::nullopt;
}

}  // namespace

std::optional<Zone> Zone::parse(std::string_view text) {
    const std::string folded = fold_case(text);
    if (const auto offset = parse_offset(folded)) return Zone(*offset);
    for (const date::time_zone& rules : date::get_tzdb().zones) {
        // `localtime` is the host's zone under another name.
        if (folded == "localtime" || fold_case(rules.name()) != folded) continue;
        Zone zone;
        zone.rules_ = &rules;
        return zone;
    }
    return std::nullopt;
}

std::string Zone::name() const {
    return is_fixed() ? format_offset(offset_) : rules_->name();
}

seconds Zone::offset_at(Instant instant) const {
    return is_fixed() ? offset_ : rules_->get_info(instant).offset;
}

Instant Zone::instant(WallTime wall) const {
    if (is_fixed()) return Instant(wall.time_since_epoch() - offset_);
    return rules_->to_sys(date::local_time<Duration>(wall.time_since_epoch()), date::choose::earliest);
}

WallTime Zone::wall(const IsoTime& time) const {
    return time.offset ? wall(Zone(*time.offset).instant(time.wall)) : time.wall;
}

}  // namespace gmsync
