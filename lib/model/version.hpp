#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/change.hpp"
#include "model/export_partition.hpp"
#include "model/layout.hpp"
#include "model/row_batch.hpp"

namespace gmsync {

/// This is the `end_time` of every open version, and the `dt` of those that are active.
inline constexpr WallTime end_of_time = std::chrono::local_days(std::chrono::year(4712) / 12 / 31);

/// Holds a row's canonical values, indexed by column id.
using Values = std::vector<std::optional<std::string>>;

/// Takes one row of a batch that holds `columns`. The table has `width` columns in all.
inline Values as_values(const RowBatch& rows, std::size_t row, std::span<const ColumnId> columns, std::size_t width) {
    Values values(width);
    for (std::size_t i = 0; i < columns.size(); ++i) values[columns[i]] = rows.at(row, i);
    return values;
}

inline RowBatch as_batch(const Values& values, std::span<const ColumnId> columns) {
    RowBatch batch(columns.size());
    for (const ColumnId id : columns) batch.add(values[id]);
    return batch;
}

/// Estimates the memory that the values take.
inline std::size_t bytes_of(const Values& values) {
    std::size_t bytes = values.size() * sizeof(Values::value_type);
    for (const auto& value : values) bytes += value ? value->size() : 0;
    return bytes;
}

/// One row of a zipper: a source row as it was from `start` until `end`.
struct Version {
    RowId id = 0;
    RowId row = 0;
    Hash key;
    WallTime start;
    WallTime end;
    std::optional<VersionState> state;  ///< none if `dp` holds something else
    WallTime day;                       ///< `dt`
    std::int64_t opened_seq = 0;
    std::int64_t seq = 0;
    Values values;

    [[nodiscard]] RowLocator locator() const { return {key.first, id}; }
    [[nodiscard]] bool is_open() const { return state != VersionState::Expired; }
    [[nodiscard]] bool covers(WallTime time) const { return start <= time && time < end; }
};

/// Records when and why a history row was found gone from the source. The row itself stays in the archive.
struct Tombstone {
    Instant time;
    std::string reason;
};

/// A row, with all that the warehouse keeps about it.
struct StoredRow {
    RowId id = 0;
    Fingerprint fingerprint;
    std::int64_t seq = 0;
    std::optional<Tombstone> tombstone;
    Values values;

    [[nodiscard]] RowLocator locator() const { return {fingerprint.key.first, id}; }
};

inline std::size_t bytes_of(const StoredRow& row) {
    return bytes_of(row.values);
}
inline std::size_t bytes_of(const Version& version) {
    return bytes_of(version.values);
}

struct ColumnValue {
    ColumnId column;
    std::string value;  ///< canonical
};

/// A stretch of time that includes both of its ends.
struct TimeSpan {
    WallTime from;
    WallTime to;

    [[nodiscard]] bool covers(WallTime time) const { return from <= time && time <= to; }
};

/// Says which rows to read.
struct RowFilter {
    std::optional<Presence> presence;
    std::vector<Hash> keys;  ///< if given, only rows whose key hash begins like one of these
    ExportRange range;
    // These two only speed up the scan, as in a VersionFilter.
    std::vector<ColumnValue> equal;
    std::vector<ColumnValue> any_equal;
    std::vector<ColumnId> columns;  ///< if given, the others read as NULL

    // The rest is for a history table.
    std::optional<TimeSpan> born;
    bool is_few_days = false;  ///< `born` is so small a part of the table that its index is the quickest way
    std::optional<GoneReason> gone_reason;
    bool is_oldest_first = false;
    std::int64_t limit = 0;  ///< 0 for none
};

enum class VersionOrder {
    ByKey,  ///< by the source's key, and each key's versions by time
    Any,
};

/// This is `_gm_op` in the daily increment.
enum class DailyOp { Created, Updated };
constexpr auto names(DailyOp /*tag*/) {
    return std::array{"c", "u"};
}

/// Picks the versions that the daily increment lists under a day and an op.
struct DailyChanges {
    WallTime day;
    DailyOp op;
};

/// Says which versions to read.
struct VersionFilter {
    /// One time picks the versions in force then, two pick those in force at just one of them, and none picks all.
    std::vector<WallTime> times;
    /// These only speed up the scan. A warehouse may ignore a value that it cannot look up, so the caller checks again.
    std::vector<ColumnValue> equal;
    VersionOrder order = VersionOrder::ByKey;
    std::vector<Hash> keys;  ///< if given, only versions whose key hash begins like one of these
    std::optional<std::int64_t> closed_in_seq;
    ExportRange range;
    std::optional<DailyChanges> daily;
    std::vector<ColumnValue> any_equal;  ///< like `equal`, but one of them will do
    std::optional<TimeSpan> starts_or_ends;
    std::vector<ColumnId> columns;  ///< if given, the others read as NULL
    std::optional<WallTime> start_day;
};

struct StartedBy {
    WallTime time;
};
struct SqlCondition {
    std::string text;
};
/// Says which open versions to retire.
using Retirement = std::variant<StartedBy, SqlCondition>;

/// Holds the time of a run that changed a table, and of the run before. The change happened between the two.
struct RunPair {
    std::int64_t seq = 0;
    std::optional<WallTime> previous;
    WallTime time;
    std::int64_t previous_seq = 0;  ///< the run made the commits after this one
};

enum class RowChange { Added, Changed, Removed };
constexpr auto names(RowChange /*tag*/) {
    return std::array{"added", "changed", "removed"};
}

/// Says how one row differs between two times.
struct RowDifference {
    const Version* before = nullptr;
    const Version* after = nullptr;
    std::vector<ColumnId> changed;

    [[nodiscard]] RowChange kind() const {
        if (before == nullptr) return RowChange::Added;
        return after == nullptr ? RowChange::Removed : RowChange::Changed;
    }
    [[nodiscard]] const Version& latest() const { return after != nullptr ? *after : *before; }
};

/// Describes one version in the history of its key.
struct StoryEntry {
    RowDifference difference;  ///< `after` is the version
    std::optional<RunPair> seen;
    bool removed = false;  ///< it ended, and no version took its place
    std::optional<RunPair> seen_removed;
};

}  // namespace gmsync
