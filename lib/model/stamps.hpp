#pragma once

#include <algorithm>
#include <set>

#include "model/read_request.hpp"
#include "model/text.hpp"
#include "model/value.hpp"

// These answer a Snapshot's questions about stamps from the stamps themselves, where the source's SQL cannot.
namespace gmsync {

/// Tells whether a value is recent. It returns nothing if the value is empty.
inline std::optional<bool> is_since(const Since& since, Cell cell, const Zone& zone) {
    if (since.number) {
        const auto number = cell ? parse_number<std::int64_t>(cell->substr(0, cell->find('.'))) : std::nullopt;
        return number >= since.number->empty_below ? std::optional(*number >= since.number->least) : std::nullopt;
    }
    const std::optional<WallTime> stamp = read_stamp(cell, zone);
    if (!stamp) return std::nullopt;
    return *stamp >= (since.column->type.kind == ValueKind::Date ? start_of_day(since.time) : since.time);
}

/// Tells whether ReadRequest::recent picks a row. `cell_at(i)` gives the row's value in the column `recent[i]`.
template <typename CellAt>
bool is_picked(const ReadRequest& request, const CellAt& cell_at) {
    for (std::size_t i = 0; i < request.recent.size(); ++i) {
        if (is_since(request.recent[i], cell_at(i), request.zone).value_or(i == 0)) return true;
    }
    return request.recent.empty();
}

/// Keeps, of stamps that come in any order, those that a request asks for.
class ChosenStamps {
public:
    explicit ChosenStamps(const StampRequest& request)
        : before_(request.before),
          limit_(request.limit),
          newest_first_(request.order == StampRequest::Order::NewestFirst) {}

    void offer(std::optional<WallTime> stamp) {
        if (stamp && *stamp <= before_) kept_.insert(*stamp);
        if (kept_.size() > limit_) kept_.erase(newest_first_ ? kept_.begin() : std::prev(kept_.end()));
    }

    [[nodiscard]] std::vector<WallTime> in_order() const {
        return newest_first_ ? std::vector(kept_.rbegin(), kept_.rend()) : std::vector(kept_.begin(), kept_.end());
    }

private:
    WallTime before_;
    std::size_t limit_;
    bool newest_first_;
    std::multiset<WallTime> kept_;
};

/// Widens the range by one stamp. The caller counts all rows, since not every row has a stamp.
inline void add_stamp(TimeRange& range, std::optional<WallTime> stamp) {
    if (!stamp) return;
    ++range.dated_rows;
    range.oldest = std::min(range.oldest.value_or(*stamp), *stamp);
    range.newest = std::max(range.newest.value_or(*stamp), *stamp);
}

}  // namespace gmsync
