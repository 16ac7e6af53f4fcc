#include "model/zone.hpp"

#include <cctz/time_zone.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>

#include "model/text.hpp"

namespace gmsync {

struct ZoneRules {
    std::string name;
    cctz::time_zone zone;
};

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

/// Each zone is loaded once and never freed, so that a Zone can be copied and compared as a pointer.
const ZoneRules* load_rules(const std::string& folded_name) {
    namespace fs = std::filesystem;
    const char* named = std::getenv("TZDIR");
    const fs::path folder = fs::absolute(named != nullptr && *named != '\0' ? named : "/usr/share/zoneinfo");
    fs::path name;
    for (const std::string& part : split(folded_name, '/')) {
        std::error_code absent;
        const auto entry =
            std::find_if(fs::directory_iterator(folder / name, absent), fs::directory_iterator(),
                         [&](const auto& file) { return fold_case(file.path().filename().string()) == part; });
        if (entry == fs::directory_iterator()) return nullptr;
        name /= entry->path().filename();
    }
    cctz::time_zone zone;
    if (!cctz::load_time_zone((folder / name).string(), &zone)) return nullptr;

    static std::mutex mutex;
    static std::map<std::string, ZoneRules> loaded;
    const std::lock_guard lock(mutex);
    return &loaded.try_emplace(name.string(), ZoneRules{name.string(), zone}).first->second;
}

}  // namespace

std::optional<Zone> Zone::parse(std::string_view text) {
    const std::string folded = fold_case(text);
    if (const auto offset = parse_offset(folded)) return Zone(*offset);
    // These files are no zones of their own: `localtime` is the host's under another name.
    if (folded == "localtime" || folded == "posixrules" || folded == "factory") return std::nullopt;
    Zone zone;
    zone.rules_ = load_rules(folded);
    return zone.is_fixed() ? std::nullopt : std::optional(zone);
}

std::string Zone::name() const {
    return is_fixed() ? format_offset(offset_) : rules_->name;
}

seconds Zone::offset_at(Instant instant) const {
    return is_fixed() ? offset_ : seconds(rules_->zone.lookup(std::chrono::floor<seconds>(instant)).offset);
}

Instant Zone::instant(WallTime wall) const {
    if (is_fixed()) return Instant(wall.time_since_epoch() - offset_);
    const auto whole = std::chrono::floor<seconds>(wall);
    const auto found = rules_->zone.lookup(cctz::civil_second(1970) + whole.time_since_epoch().count());
    if (found.kind == cctz::time_zone::civil_lookup::SKIPPED) return found.trans;
    return found.pre + (wall - whole);
}

WallTime Zone::wall(const IsoTime& time) const {
    return time.offset ? wall(Zone(*time.offset).instant(time.wall)) : time.wall;
}

}  // namespace gmsync
