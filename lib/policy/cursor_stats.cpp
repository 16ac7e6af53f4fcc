#include "policy/cursor_stats.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/text.hpp"
#include "policy/name_words.hpp"

namespace gmsync {
namespace {

constexpr std::int64_t fewest_ids_read_again = 10;
constexpr std::int64_t most_ids_read_again = 1000;

/// A packed time goes down to the day, hour, minute, second or millisecond.
std::optional<WallTime> unpacked_time(std::string digits) {
    const std::size_t size = digits.size();
    const bool has_packed_size = size == 8 || size == 10 || size == 12 || size == 14 || size == 17;
    if (!has_packed_size || !(digits.starts_with("19") || digits.starts_with("20"))) return std::nullopt;
    digits.resize(14, '0');
    const auto part = [&](std::size_t start) { return std::string_view(digits).substr(start, 2); };
    const auto time =
        parse_iso(fmt::format("{}{}-{}-{} {}:{}:{}", part(0), part(2), part(4), part(6), part(8), part(10), part(12)));
    return time ? std::optional(time->wall) : std::nullopt;
}

}  // namespace

std::int64_t packed_time(WallTime time, int digits) {
    std::string text = to_the_second(time);
    std::erase_if(text, [](char c) { return c < '0' || c > '9'; });
    text.resize(static_cast<std::size_t>(digits), '0');
    return parse_number<std::int64_t>(text).value();
}

std::optional<std::int64_t> read_id(Cell cell) {
    const auto id = cell ? parse_number<std::int64_t>(cell->substr(0, cell->find('.'))) : std::nullopt;
    return id > 0 ? id : std::nullopt;
}

CursorStats::CursorStats(const SourceColumn& column, const Roles& roles, const Zone& zone, WallTime start)
    : zone_(zone),
      start_(start),
      is_cursor_(&column == roles.cursor),
      holds_numbers_(column.holds_numbers()),
      is_named_id_(names_id(column.name)),
      is_key_(roles.key == std::vector{&column}) {}

void CursorStats::add(Cell cell) {
    ++rows_;
    if (is_blank_stamp(cell) || cell->starts_with('-')) return;
    ++filled_;
    if (const auto time = read_stamp(cell, zone_)) {
        ++(*time <= start_ + one_day ? times_ : far_future_);
        if (*time <= start_) newest_time_ = std::max(newest_time_, time);
    }
    if (const auto number = holds_numbers_ ? read_id(cell) : std::nullopt) add_number(*number);
}

void CursorStats::add_number(std::int64_t number) {
    const std::string digits = std::to_string(number);
    if (const auto time = unpacked_time(digits); time && *time <= start_ + one_day) {
        ++packed_times_[static_cast<int>(digits.size())];
        if (*time <= start_) newest_packed_time_ = std::max(newest_packed_time_, time);
    }
    ++ids_;
    far_future_ += number >= year_9999_in_milliseconds ? 1 : 0;
    greatest_id_ = std::max(greatest_id_, number);
    greatest_ids_.push(number);
    if (std::ssize(greatest_ids_) > most_ids_read_again) greatest_ids_.pop();
}

std::vector<std::int64_t> CursorStats::greatest_ids() const {
    std::vector<std::int64_t> ascending;
    for (auto heap = greatest_ids_; !heap.empty(); heap.pop()) ascending.push_back(heap.top());
    return ascending;
}

/// A number that many rows share, such as a state or a row's own version, does not tell which rows are new.
bool CursorStats::has_distinct_ids() const {
    std::vector<std::int64_t> ids = greatest_ids();
    const auto repeats = ids.end() - std::unique(ids.begin(), ids.end());
    return repeats * 2 < std::ssize(ids);
}

bool CursorStats::has_epoch_times() const {
    return times_ * 2 > filled_ && newest_time_.value_or(start_) >= earliest_epoch_stamp;
}

std::optional<CursorFormat> CursorStats::format(Origin origin) const {
    using Kind = CursorFormat::Kind;
    if (rows_ == 0) return std::nullopt;
    // Every run reads the rows whose cursor is empty or unreadable, but not those whose watched column is.
    const auto if_selective = [&](std::int64_t usable, const CursorFormat& format) {
        const std::int64_t always_read = is_cursor_ ? rows_ - usable : format.kind == Kind::Time ? far_future_ : 0;
        return always_read * 10 > rows_ * 9 ? CursorFormat{Kind::Unusable} : format;
    };
    if (!holds_numbers_ || filled_ == 0) return if_selective(times_, {Kind::Time});
    if (!is_cursor_ || !(is_named_id_ || is_key_)) {
        for (const auto& [digits, count] : packed_times_) {
            if (count * 10 >= filled_ * 9) return if_selective(count, {Kind::PackedTime, digits});
        }
        if (!is_cursor_ || has_epoch_times()) return if_selective(times_, {Kind::Time});
    }
    // An id shows no updates, so only someone who knows the table may choose one.
    return if_selective(origin == Origin::Written && has_distinct_ids() ? ids_ : 0, {Kind::Id});
}

std::optional<WallTime> CursorStats::newest(CursorFormat::Kind kind) const {
    return kind == CursorFormat::Kind::PackedTime ? newest_packed_time_ : newest_time_;
}

std::optional<std::int64_t> CursorStats::id_watermark(std::int64_t table_rows) const {
    const std::vector<std::int64_t> ids = greatest_ids();
    const std::int64_t read_again = std::clamp(table_rows / 100, fewest_ids_read_again, most_ids_read_again);
    return std::ssize(ids) < read_again ? std::nullopt : std::optional(*(ids.end() - read_again));
}

}  // namespace gmsync
