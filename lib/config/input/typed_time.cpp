#include "config/input/typed_time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <regex>

#include "config/input/chinese_time.hpp"
#include "config/input/duration.hpp"
#include "messages/input.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

constexpr std::size_t longest_time = 64;

/// Keeps each compiled pattern, since compiling takes far longer than matching.
const std::regex& compiled(const char* pattern) {
    thread_local std::map<std::string_view, std::regex> patterns;
    return patterns.try_emplace(pattern, pattern).first->second;
}

std::string normalised(std::string_view typed) {
    const std::string text = respelled_in_english(fold_case(typed));
    return std::regex_replace(std::regex_replace(text, compiled(R"(\s+)"), " "), compiled("^ | $"), "");
}

std::optional<std::chrono::weekday> weekday_named(const std::string& name) {
    constexpr std::array<std::string_view, 7> weekdays{"sunday",   "monday", "tuesday", "wednesday",
                                                       "thursday", "friday", "saturday"};
    for (unsigned day = 0; day < weekdays.size(); ++day) {
        if (weekdays.at(day).starts_with(name)) return std::chrono::weekday(day);
    }
    return std::nullopt;
}

class TimeReader {
public:
    TimeReader(std::string_view typed, const MessageArgument& what)
        : typed_(utf8_prefix(typed, longest_time)), what_(what) {
        if (typed.size() > longest_time) throw unreadable();
    }

    TypedTime read() {
        const std::string text = normalised(typed_);
        if (text == "now") return {TypedTime::Anchor::Now, {.has_time = true}};
        if (matches(text, R"((\d+) ?(s|m|h|d)(?:econds?|inutes?|ours?|ays?)? ago)")) {
            // Folding has hidden a capital M, which parse_duration() refuses because it may mean months.
            if (std::regex_search(std::string(typed_), compiled(R"(\d ?M )"))) parts_[2] = "M";
            return {TypedTime::Anchor::Now, {.has_time = true}, -parse_duration(parts_[1] + parts_[2], what_)};
        }
        if (matches(text, "(today|yesterday|(?:the )?day before yesterday)(?: (.+))?")) {
            const int days_back = parts_[1] == "today" ? 0 : parts_[1] == "yesterday" ? 1 : 2;
            return on_day(TypedTime::Anchor::Today, -days_back, parts_[2]);
        }
        if (matches(text, "(last )?([a-z]{3,9})(?: (last|this) week)?(?: (.+))?")) {
            if (const auto weekday = weekday_named(parts_[2])) return on_weekday(*weekday);
        }
        return {.time = on_calendar(text)};
    }

private:
    TypedTime on_day(TypedTime::Anchor anchor, int days_after, const std::string& clock) {
        const IsoTime time = on_date(2000, 1, 1, clock);
        if (time.offset) throw unreadable();
        return {anchor, time, days_after * one_day + (time.wall - start_of_day(time.wall))};
    }

    /// Takes the rest from the last match: `last` before the weekday, the week after it, and the time of day.
    TypedTime on_weekday(std::chrono::weekday weekday) {
        const bool excludes_today = !parts_[1].empty();
        const std::string week = parts_[3];
        if (excludes_today && !week.empty()) throw unreadable();
        if (!week.empty()) {
            const auto since_monday = static_cast<int>((weekday - std::chrono::Monday).count());
            return on_day(TypedTime::Anchor::ThisWeek, since_monday - (week == "last" ? 7 : 0), parts_[4]);
        }
        TypedTime typed =
            on_day(excludes_today ? TypedTime::Anchor::PastWeekday : TypedTime::Anchor::LatestWeekday, 0, parts_[4]);
        typed.weekday = weekday;
        return typed;
    }

    IsoTime on_calendar(const std::string& text) {
        if (matches(text, R"((\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ t_](.+))?)") ||
            matches(text, R"((\d{4})(\d\d)(\d\d)(?:(?:[ t_]|(?=\d{4}(?:\d\d)?$))(.+))?)")) {
            return on_date(number(1), number(2), number(3), parts_[4]);
        }
        if (matches(text, R"((\d\d?)[-/.](\d\d?)[-/.](\d{4})(?: (.+))?)")) {
            const int lower = std::min(number(1), number(2));
            const int higher = std::max(number(1), number(2));
            if (lower == higher || higher > 12) return on_date(number(3), lower, higher, parts_[4]);
            const auto date = [&](int month, int day) { return fmt::format("{}-{:02}-{:02}", number(3), month, day); };
            throw ambiguous(msg::write_either_date(date(number(1), number(2)), date(number(2), number(1))));
        }
        if (matches(text, R"(([a-z]{3,9})\.? (\d\d?),? (\d{4})(?:,? (.+))?)")) {
            return on_date(number(3), month_named(parts_[1]), number(2), parts_[4]);
        }
        if (matches(text, R"((\d\d?)[ -]([a-z]{3,9})[ -](\d{4})(?:,? (.+))?)")) {
            return on_date(number(3), month_named(parts_[2]), number(1), parts_[4]);
        }
        if (matches(text, R"((\d\d?[-/.]\d\d?([-/.]\d\d?)?|\d{4}([-/.]\d\d?-?)?|\d{6,7}|\d\d?:\d\d\S*)( .*)?)")) {
            throw ambiguous(msg::write_whole_date());
        }
        throw unreadable();
    }

    IsoTime on_date(int year, int month, int day, const std::string& time) {
        const auto parsed =
            parse_iso(fmt::format("{:04}-{:02}-{:02}{}", year, month, day, time.empty() ? "" : iso_clock(time)));
        if (!parsed) throw Error(Fault::Usage, msg::no_such_time(what_, typed_));
        return *parsed;
    }

    /// `time` is taken by value, as it may be one of the parts that matching replaces.
    std::string iso_clock(const std::string time) {  // NOLINT(performance-unnecessary-value-param)
        if (!matches(time, R"((\d\d?)(?::(\d\d?)(?::(\d\d?))?|(\d\d)(\d\d)?)?([.,]\d+)? ?([ap]m)? ?([-+a-z].*)?)")) {
            throw unreadable();
        }
        int hour = number(1);
        if (!parts_[7].empty() && (hour < 1 || hour > 12)) throw unreadable();
        if (!parts_[7].empty()) hour = hour % 12 + (parts_[7] == "pm" ? 12 : 0);
        // Only seconds take a fraction: `8.30` is not half past eight.
        if (!parts_[6].empty() && parts_[3].empty() && parts_[5].empty()) throw unreadable();
        std::string iso = fmt::format(" {:02}:{:02}:{:02}{}", hour, number(2) + number(4), number(3) + number(5),
                                      replace_all(parts_[6], ",", "."));
        if (parts_[8].empty()) return iso;
        const auto zone = Zone::parse(parts_[8]);
        if (zone && zone->is_fixed()) return iso + zone->name();
        if (std::regex_match(parts_[8], compiled("[a-z]{3,4}"))) {
            throw ambiguous(msg::give_zone_offset());
        }
        throw unreadable();
    }

    [[nodiscard]] int month_named(const std::string& name) const {
        constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                          "may",       "june",     "july",     "august",
                                                          "september", "october",  "november", "december"};
        const auto* found =
            std::ranges::find_if(months, [&](std::string_view month) { return month.starts_with(name); });
        if (found == months.end()) throw unreadable();
        return static_cast<int>(found - months.begin()) + 1;
    }

    bool matches(const std::string& text, const char* pattern) {
        std::smatch match;
        if (!std::regex_match(text, match, compiled(pattern))) return false;
        parts_.assign(match.begin(), match.end());
        return true;
    }
    [[nodiscard]] int number(std::size_t part) const { return parse_number<int>(parts_[part]).value_or(0); }

    [[nodiscard]] Error ambiguous(const Message& advice) const {
        return {Fault::Usage, msg::time_ambiguous(what_, typed_).with_advice(advice)};
    }
    [[nodiscard]] Error unreadable() const { return {Fault::Usage, msg::not_a_time(what_, typed_)}; }

    std::string_view typed_;
    MessageArgument what_;
    std::vector<std::string> parts_;
};

}  // namespace

TypedTime parse_typed_time(std::string_view text, const MessageArgument& what) {
    return TimeReader(text, what).read();
}

}  // namespace gmsync
