#pragma once

#include <span>

#include "model/change.hpp"
#include "model/table_spec.hpp"

namespace gmsync {

/// More old rows than this are never stragglers, so the floor is among this many and one.
inline constexpr std::size_t most_stragglers = 1000;

/// Where a history table's rows begin.
struct Floor {
    WallTime time;
    std::size_t stragglers = 0;  ///< rows far older, such as stuck tasks that the clean-up skips
};

/// `oldest` are the oldest stamps of the table's `rows`, ascending.
Floor find_floor(std::span<const WallTime> oldest, std::int64_t rows, WallTime now);

GoneReason gone_reason(const Print& row, std::optional<WallTime> floor);

/// Whether a row is as old as those that the clean-up job deletes. It need not take the oldest first, so while it
/// runs the floor does not tell.
bool is_due_for_purge(const Print& row, std::optional<Duration> retention, WallTime now);

/// What a whole comparison saw of a history table's old end.
struct Purge {
    WallTime last_run;
    WallTime now;
    WallTime floor;
    std::optional<WallTime> youngest_purged;  ///< of the rows that it found gone from below the floor

    [[nodiscard]] bool floor_passed_last_run() const { return floor > last_run; }
};

/// Whether rows may have come and gone unseen between the last run and the floor.
bool is_gap(const Purge& purge, Retention retention, std::optional<Duration> seen_retention);

/// What this run adds to our knowledge of how long the source keeps rows.
std::optional<Duration> measured_retention(const Purge& purge);

/// The shorter of the documented and the seen retention.
std::optional<Duration> effective_retention(Retention retention, std::optional<Duration> seen_retention);

}  // namespace gmsync
