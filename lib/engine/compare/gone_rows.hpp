#pragma once

#include "engine/compare/comparison.hpp"

namespace gmsync {

/// Holds the rows that a full comparison did not find in the source. A read without a consistent snapshot can miss a
/// row that was there all along, so then a row counts as gone only if a second comparison misses it too.
class GoneRows {
public:
    GoneRows(Comparison& first, std::int64_t count, const ScanStats& stats)
        : first_(first), count_(count), source_rows_(stats.rows()), floor_(stats.floor()) {}

    /// Keeps only the rows that `second`, a comparison of a later read with the same warehouse, also found gone.
    void confirm(Comparison& second, const ScanStats& stats, const Budget& budget);
    /// Gives the reason Filtered to the rows that the source still has outside `only`. It reads just their keys.
    void find_filtered(Snapshot& snapshot, const Layout& layout, const JobContext& context);
    /// Lowers the floor to that of the whole table, since a filter's oldest row says nothing of the purge.
    void lower_floor(WallTime floor) { floor_ = std::min(floor, floor_.value_or(floor)); }
    void for_each(const Comparison::ChangeSink& sink);

    [[nodiscard]] std::int64_t count() const { return count_; }
    [[nodiscard]] std::int64_t filtered() const { return filtered_; }
    /// After two reads this is the larger count, so that a row missed once cannot look like a mass delete.
    [[nodiscard]] std::int64_t source_rows() const { return source_rows_; }
    /// After two reads this is the earlier floor, so that a row missed once cannot look like a purge.
    [[nodiscard]] std::optional<WallTime> floor() const { return floor_; }

private:
    Comparison& first_;
    std::int64_t count_;
    std::int64_t filtered_ = 0;
    std::int64_t source_rows_;
    std::optional<WallTime> floor_;
    std::optional<ChangeList> confirmed_;
};

}  // namespace gmsync
