#pragma once

#include <vector>

#include "engine/write/event_writer.hpp"
#include "engine/write/table_editor.hpp"
#include "policy/rewind.hpp"
#include "policy/versions.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// This is the one path by which changes reach the warehouse, from a load, a comparison or the log. It recognises rows
/// that have returned, assigns ids and version times, records events, and keeps `state` and the counts up to date.
class ChangeWriter {
public:
    ChangeWriter(TableTransaction& transaction, TableState& state, RowCounts& counts, std::optional<ColumnId> cursor,
                 const Zone& zone, const RunWindow& window, Instant now, Effect effect);

    /// Writes the rows of a first load, by the bulk path.
    void append(const RowBatch& rows, std::span<const Fingerprint> fingerprints);
    /// Changes from a log come with one SourceCommit each, which dates their versions and events. Only they may
    /// change a row more than once.
    void write(const RowBatch& rows, std::vector<Change>& changes, std::vector<SourceCommit> source_commits = {});
    /// Writes only the rows that the archive has never had. This is for a source that is behind the archive.
    void write_unseen(const RowBatch& rows, std::vector<Change>& changes);
    /// Starts a new seq, so that what is written next may change the same rows again.
    void next_step() { stamp_.seq = state_.seq + 1; }
    EventWriter& events() { return events_; }

    /// Lists the history rows that were deleted or rewound so far, as one incident for each of the two.
    [[nodiscard]] std::vector<Incident> incidents() const;
    /// Returns when the newest history row that it has inserted was created, leaving out rows dated in the future.
    [[nodiscard]] std::optional<WallTime> newest_birth() const { return newest_birth_; }

    /// Gives the stored rows their first versions when a zipper is switched on, as the last run would have.
    void start_zipper(const TableState& last, std::size_t chunk_bytes);
    /// Closes the open versions that have no row, and opens a version for each row that has none.
    void repair_zipper(std::size_t chunk_bytes);
    /// Recomputes, after a change of columns or key, the fingerprints of the rows that the comparison did not reach.
    void rehash(Presence presence, std::size_t chunk_bytes);

private:
    /// New versions start at `time`, or at their rows' values in the column `stamp` if those are earlier.
    void align_zipper(WallTime time, std::optional<ColumnId> stamp, std::size_t chunk_bytes);
    void find_returns(std::vector<Change>& changes);
    void keep_rewound_rows(const RowBatch& rows, std::vector<Change>& changes,
                           std::vector<SourceCommit>& source_commits);
    void spare_unversioned(const RowBatch& rows, std::vector<Change>& changes);
    [[nodiscard]] bool is_as_written(const StoredRow& row) const;
    void place_versions(const RowBatch& rows, std::vector<Change>& changes,
                        const std::map<Hash, LastVersion>& last_versions, std::span<const SourceCommit> source_commits);
    void count(Change& change);

    TableTransaction& transaction_;
    TableState& state_;
    RowCounts& counts_;
    std::optional<ColumnId> cursor_;
    Zone zone_;
    RunWindow window_;
    CommitStamp stamp_;
    Effect effect_;
    TableEditor editor_;
    EventWriter events_;
    RewindRule rewind_rule_;
    Incident deleted_{IncidentKind::RowsDeleted};
    Incident rewound_{IncidentKind::SourceRewound};
    std::optional<WallTime> newest_birth_;
};

}  // namespace gmsync
