#pragma once

#include <functional>

#include "model/table_state.hpp"
#include "policy/fingerprint.hpp"
#include "policy/pairing.hpp"

// These rules take rows from an old backup. They give the same result in whatever order the backups come.
namespace gmsync {

/// Adds the backup's columns that the layout lacks, as dropped columns.
Layout with_columns_of_backup(Layout layout, std::span<const SourceColumn* const> columns, const NameRules& rules);

/// Returns the layout with only these columns live.
Layout reading_only(Layout layout, std::span<const SourceColumn* const> columns);

/// Chooses the columns that identify a row from those that the source, the archive and all its backups share.
FingerprintSpec shared_fingerprint_spec(const TableState& state, std::span<const ColumnId> backup,
                                        std::span<const ColumnId> source);

/// Chooses the identity for those fingerprints. The backup may have another type for the `created` column.
Identity backup_identity(const Layout& layout, const FingerprintSpec& fingerprint_spec, const Schema& backup);

/// Says where a row that takes part in a backfill comes from.
enum class Side : std::uint8_t { Live, Source, Gone, Backfilled, Backup };

/// If several rows have a backup row's key, it is matched with the one whose side has the lowest rank.
constexpr int matching_rank(Side side) {
    constexpr std::array order{Side::Live, Side::Source, Side::Gone, Side::Backfilled, Side::Backup};
    return static_cast<int>(std::ranges::find(order, side) - order.begin());
}

Side side_of(const StoredRow& row);

struct BackupCandidate {
    Fingerprint fingerprint;
    Side side = Side::Live;
    RowLocator locator;         ///< set for a row of the archive
    std::uint64_t ordinal = 0;  ///< set for a row of the backup
};

/// Calls `visit` for each row of the backup, with the row that it is already known as. `group` has the candidates of
/// one key, sorted by matching_rank().
void match_candidates(std::span<const BackupCandidate> group, Identity identity,
                      const std::function<void(const BackupCandidate& row, const BackupCandidate* known)>& visit);

enum class BackupAction {
    Skip,           ///< the source or the archive has this row from a sync
    BeforeHorizon,  ///< the archive was pruned of rows as old as this
    Add,
    Merge,  ///< another backup gave this row, and this one may add to it
};

/// `known` is the row that match_candidates() paired it with, if any.
BackupAction decide_backup_row(const BackupCandidate& row, const BackupCandidate* known, const TableState& state);

/// Gives a backfilled row each value of the latest backup that has that column, and returns whether the row changed.
bool merge_from_backup(StoredRow& row, const Values& values, const Backup& backup, const TableState& state);

/// Returns the parts of the gaps that lie outside the period from `start` to `end`.
std::vector<Gap> gaps_outside(std::span<const Gap> gaps, Instant start, Instant end);

}  // namespace gmsync
