#pragma once

#include <vector>

#include "model/row_batch.hpp"
#include "model/schema.hpp"

namespace gmsync {

/// Bounds a column whose numbers are no epoch times.
struct NumberBound {
    std::int64_t least;
    std::int64_t empty_below;
};

/// Picks the rows whose stamp in one column is no older than a time.
struct Since {
    const SourceColumn* column;
    WallTime time;
    std::optional<NumberBound> number;  ///< in place of `time`
};

/// Picks the first rows in the order of a unique index, after those up to a key.
struct Page {
    const Index* index;
    std::vector<std::string> after;  ///< canonical values of its columns; empty to begin at the start
    std::int64_t rows;
};

/// Says which side of a descriptor's `only` to read.
enum class FilterSide { Inside, Outside };

/// Says which of a snapshot's rows to read. Its columns point into that snapshot's Schema.
struct ReadRequest {
    std::vector<const SourceColumn*> columns;
    /// If this is empty, all rows are read. Else a row is read if any of these picks it, or if its stamp in the first,
    /// which is the cursor, is empty.
    std::vector<Since> recent;
    Zone zone;  ///< the zone of those times
    BatchLimit limit;
    std::optional<Page> page;  ///< in place of all rows
    /// A source may leave out the rows that fail any of these, and should if it can tell them for sure.
    std::vector<RowCondition> filter;
    FilterSide side = FilterSide::Inside;  ///< only a snapshot that applies a policy can read Outside
    std::size_t first_rows = 0;            ///< if above 0, the source may stop after this many rows
};

/// Asks for a few of a column's stamps, leaving out the empty ones.
struct StampRequest {
    enum class Order { Any, OldestFirst, NewestFirst };

    const SourceColumn* column;
    Order order;
    WallTime before;
    Zone zone;
    std::size_t limit;
};

/// Says what a time column spans, leaving out its empty stamps.
struct TimeRange {
    std::int64_t rows = 0;
    std::int64_t dated_rows = 0;
    std::optional<WallTime> oldest;
    std::optional<WallTime> newest;
};

struct TableColumn {
    std::string table;
    SourceColumn column;
};

}  // namespace gmsync
