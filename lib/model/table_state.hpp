#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <algorithm>
#include <span>
#include "model/archive_operation.hpp"
#include "model/cursor_format.hpp"
#include "model/event.hpp"
#include "model/replication.hpp"
#include "model/schema.hpp"
#include "model/zone.hpp"

namespace gmsync {

/// The first sync ties a warehouse to one source and one time zone.
struct Binding {
    std::string source;  ///< its address
    Zone zone;
    int format = 0;  ///< of what is stored; only the warehouse sets it

    /// Stands for the source of a warehouse that so far holds only the catalog.
    static constexpr std::string_view no_source = "none";
};

/// Holds the source's time, the offset of its own clock from UTC, and how far its data had got at that time.
struct SourceClock {
    Instant now;
    std::chrono::seconds offset{0};
    ReplicationState replication;
};

/// Says where a table stands in the source's change log. The table has every change before that position, and none
/// after.
struct LogCheckpoint {
    std::string position;
    std::vector<SourceColumn> columns;  ///< all that the source's table had at that position, in its order
    Instant saved_at;
    std::string definition;          ///< LogCoverage::definition, as it was when the table was last compared
    bool key_is_unenforced = false;  ///< only the descriptor says that it is unique
    /// The last comparison's snapshot may have shown this many rows whose inserts the log hides after the position.
    std::int64_t rows_shown_early = 0;
    /// The last comparison's snapshot may have lacked a commit that was logged before its position.
    bool needs_recheck = false;
};

/// Sums up the changes that `follow` could not apply to a table. The next full comparison judges it, and clears it.
struct UnappliedLog {
    Instant since;
    RowId last_row_id = 0;           ///< what TableState::last_row_id would be without these changes
    std::int64_t inserted_rows = 0;  ///< as far as the log tells
    std::int64_t hidden_transactions = 0;
    bool has_uncounted_inserts = false;    ///< one of those transactions may have inserted any number of rows
    bool is_unreadable = false;            ///< a stretch of the log could not be read at all
    bool is_polled = false;                ///< the table can change without a trace in the log
    bool has_deleted_unknown_row = false;  ///< the log has deleted a row that never reached the archive
};

/// Says how far a first load that goes in pages has got.
struct LoadProgress {
    Instant began;
    std::string order;               ///< Index::order of the key
    std::vector<std::string> after;  ///< the last key that was loaded
};

/// Says how far a table's last committed run got.
struct Checkpoint {
    std::string source;  ///< the address that it was read from
    SourceClock clock;   ///< as the run began
    /// This is set if the source's data was older than its clock, as on a replica that lags.
    std::optional<Instant> lagging_as_of;
    /// If the source's lag is unknown, its data is only proven to have reached this time, by the newest history row.
    std::optional<Instant> proven_as_of;
    /// The server was once behind this checkpoint as a primary, so a later position does not prove that it has the
    /// data.
    bool was_server_restored = false;
    std::optional<LogCheckpoint> log;  ///< kept by `follow`, until another run changes the table
    std::optional<UnappliedLog> unapplied;
    std::optional<LoadProgress> loading;  ///< while the table is not whole yet
    /// A restore may have missed rows that were archived after this time. The next full comparison fetches them again,
    /// or records a gap if the source has purged them.
    std::optional<Instant> complete_to;
    std::int64_t rows_to_fetch = 0;  ///< history: how many rows that restore has missed
    bool needs_repair = false;       ///< after a recovery, the next comparison checks the stored values too
    /// This is the time of the last full comparison. It is unset while something waits for the next one.
    std::optional<Instant> compared_at;
    std::map<ColumnId, WallTime> watermarks;   ///< for the cursor and each watched column
    std::map<ColumnId, CursorFormat> formats;  ///< for those of them that have shown what they hold
    std::optional<WallTime> newest;            ///< the newest cursor value seen that was not in the future
    bool rows_are_undated = false;             ///< history: it has rows, but none with a believable age
    WallTime latest_time;                      ///< the latest that any run's clock has shown
    WallTime business_time;                    ///< the run's time in the zipper: `--at`, else `latest_time`

    /// Returns the time that the source's data had reached. Lag, watermarks and gaps are measured from it.
    /// Makes the next run, or `follow`, compare the table in full before it trusts a log position or a watermark.
    void require_comparison() {
        log.reset();
        compared_at.reset();
    }
    [[nodiscard]] Instant data_as_of() const { return lagging_as_of.value_or(clock.now); }
};

/// Records a time in which a zipper did not follow its table.
struct Pause {
    WallTime start;
    std::optional<WallTime> end;
    bool was_lost = false;  ///< the zipper was not switched off, but has lost its versions of that time

    [[nodiscard]] bool covers(WallTime time) const { return time > start && (!end || time < *end); }
};

/// Records a backup that `archive backfill` took rows from.
struct Backup {
    Instant taken_at;  ///< as its newest stamp tells
    std::vector<ColumnId> columns;

    bool operator==(const Backup&) const = default;
};

enum class IncidentKind { RowsDeleted, RetentionCut, SourceRewound };
constexpr auto names(IncidentKind /*tag*/) {
    return std::array{"rows_deleted", "retention_cut", "source_rewound"};
}

/// Records something that happened to a history table in the source, which lost no row but should be looked into.
struct Incident {
    IncidentKind kind = IncidentKind::RowsDeleted;
    Instant found_at;
    std::int64_t rows = 0;
    std::optional<WallTime> oldest;  ///< when the first and the last of those rows were created
    std::optional<WallTime> newest;
    Duration retention_before{0};  ///< set for a cut
    Duration retention_after{0};

    void add_row(std::optional<WallTime> born) {
        ++rows;
        if (born) oldest = std::min(*born, oldest.value_or(*born));
        newest = std::max(newest, born);
    }
};

/// Records a time of which the archive may lack rows.
struct Gap {
    Instant start;
    Instant end;
    Instant found_at;

    bool operator==(const Gap&) const = default;
};

/// Records an `archive restore` or `reset` that changed the table. `_gm_upkeep` has it too, so it takes two edits to
/// hide.
struct Recovery {
    ArchiveLogEntry entry;
    std::int64_t seq = 0;
    bool has_loss = false;  ///< an export's destination may hold rows that the table lacks since then
    /// This is set if the copy was sound. Whatever is still missing was archived after that time.
    std::optional<Instant> complete_to;
    std::optional<std::int64_t> back_to_seq;  ///< `--replace` has undone the commits after this one
};

/// A range of days that includes both of its ends.
struct DayRange {
    WallTime first;
    WallTime last;
};

/// Holds all that the warehouse knows about a table, beside its rows. It is committed together with them.
struct TableState {
    TableSpec spec;  ///< as last applied
    Layout layout;
    Checkpoint checkpoint;
    std::int64_t seq = 0;  ///< numbers the commits that changed anything
    RowId last_row_id = 0;
    RowId last_version_id = 0;
    std::int64_t live_rows = 0;
    /// This counts the history rows that the warehouse has lost, and that neither a copy nor the source has given back.
    std::int64_t lost_rows = 0;
    ArchiveChecksum gone;    ///< of its gone rows
    ArchiveChecksum closed;  ///< of its closed versions
    std::int64_t average_row_bytes = 0;
    std::optional<WallTime> zipper_since;  ///< the time of the first run that the zipper knows
    std::vector<Pause> zipper_pauses;
    std::optional<WallTime> history_from;  ///< history: the lowest floor that was seen
    /// This is the age of the youngest history row that was last seen to be purged. The source keeps rows no longer.
    std::optional<Duration> seen_retention;
    /// This is the age of the oldest row that the last purge left. The source kept rows at least that long.
    std::optional<Duration> kept_by_last_purge;
    std::vector<Incident> incidents;  ///< those of the last week, oldest first
    Topic topic;
    std::vector<Backup> backups;
    std::int64_t erasures = 0;  ///< how often `archive erase` has masked values
    std::vector<Recovery> recoveries;
    std::vector<Instant> acknowledged;  ///< when the gaps and incidents were found that `status --ack` has accepted
    std::optional<RowId> highest_gone_id;
    std::string mask_key_id;                 ///< tells the key of its hashes from another, and is empty if it has none
    std::vector<std::string> earlier_names;  ///< in the source
    std::vector<ForeignKey> foreign_keys;
    std::optional<Instant> foreign_keys_read_at;

    // The warehouse repeats these from `_gm_schemas` and `_gm_gaps` at each commit, so that they outlive those rows.
    std::optional<Instant> first_synced;
    std::optional<std::vector<Gap>> gaps;

    [[nodiscard]] bool is_acknowledged(Instant found_at) const {
        return std::ranges::count(acknowledged, found_at) > 0;
    }
    /// Packed digits and ids do not date a row, although they can pass for epoch times.
    [[nodiscard]] bool has_dated_rows() const {
        if (!layout.age) return false;
        const auto format = checkpoint.formats.find(*layout.age);
        return format == checkpoint.formats.end() || format->second.kind == CursorFormat::Kind::Time ||
               format->second.kind == CursorFormat::Kind::Unusable;
    }
    [[nodiscard]] RecordCounts record_counts() const {
        return {live_rows + gone.count, (layout.zipper == ZipperState::None ? 0 : live_rows) + closed.count,
                topic.recorded().count};
    }
    /// Returns how many rows the table would have if it had lost none.
    [[nodiscard]] std::int64_t rows_owed() const {
        return live_rows + gone.count + lost_rows + checkpoint.rows_to_fetch;
    }
    /// Returns an id that no gone row exceeds. Format 1 did not record the highest.
    [[nodiscard]] RowId gone_id_limit() const { return highest_gone_id.value_or(gone.count > 0 ? last_row_id : 0); }

    void note_floor(WallTime floor) { history_from = std::min(floor, history_from.value_or(floor)); }

    /// Returns how far back the archive can answer for this table.
    [[nodiscard]] std::optional<WallTime> reaches_back_to() const {
        const std::optional<WallTime> seen = history_from ? history_from : zipper_since;
        return seen ? std::max(seen, layout.horizon) : seen;
    }
    /// Returns the days that the daily full table has.
    [[nodiscard]] std::optional<DayRange> zipper_days() const {
        if (!zipper_since) return std::nullopt;
        const bool is_paused = layout.zipper != ZipperState::On && !zipper_pauses.empty();
        return DayRange{start_of_day(*std::max(zipper_since, layout.horizon)),
                        start_of_day(is_paused ? zipper_pauses.back().start : checkpoint.business_time)};
    }
};

/// Returns the time of a table's first run, which tells it from a table of the same name in another archive.
inline std::optional<Instant> first_sync_of(const std::optional<TableState>& state,
                                            std::span<const SchemaVersion> schemas) {
    if (state && state->first_synced) return state->first_synced;
    return !schemas.empty() && schemas.front().version == 1 ? std::optional(schemas.front().since) : std::nullopt;
}

}  // namespace gmsync
