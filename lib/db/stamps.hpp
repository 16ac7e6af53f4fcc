#pragma once

#include <algorithm>
#include <set>

#include "model/read_request.hpp"

// What a Snapshot is asked about stamps, answered from the stamps themselves: for all that SQL cannot tell.
namespace gmsync {

/// Whether a row is among those that ReadRequest::recent picks. `stamp_at(i)` is its stamp in the column `recent[i]`.
template <typename StampAt>
bool is_picked(std::span<const Since> recent, const StampAt& stamp_at) {
    for (std::size_t i = 0; i < recent.size(); ++i) {
        const auto& [column, mark] = recent[i];
        const std::optional<WallTime> stamp = stamp_at(i);
        const WallTime bound = column->type.kind == ValueKind::Date ? start_of_day(mark) : mark;
        if (stamp ? *stamp >= bound : i == 0) return true;
    }
    return recent.empty();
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

/// Leaves the count of all rows as it is.
inline void add_stamp(TimeRange& range, std::optional<WallTime> stamp) {
    if (!stamp) return;
    ++range.dated_rows;
    range.oldest = std::min(range.oldest.value_or(*stamp), *stamp);
    range.newest = std::max(range.newest.value_or(*stamp), *stamp);
}

}  // namespace gmsync
