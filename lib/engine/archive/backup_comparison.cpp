#include "engine/archive/backup_comparison.hpp"

#include <algorithm>
#include <tuple>

#include "engine/common/job_context.hpp"
#include "engine/compare/scan_stats.hpp"
#include "messages/archive.hpp"

namespace gmsync {
namespace {

/// A row's ordinal has the number of its batch in the high bits, and its index there in the low bits.
constexpr unsigned batch_shift = 32;

}  // namespace

BackupComparison::BackupComparison(const TableState& state, Instant taken_at, const JobContext& context)
    : state_(state),
      context_(context),
      totals_{.backup = {taken_at}},
      candidates_(context.budget.chunk_bytes),
      found_rows_(context.budget.chunk_bytes / 4),
      spool_(context.budget.spool_memory_bytes, UINT64_MAX) {}

BackupComparison::Totals BackupComparison::compare(Snapshot& backup, Snapshot* source, TableSnapshot& archive,
                                                   const TableSpec& spec) {
    const auto rows_of = [&](Snapshot& table, std::int64_t expected_rows) {
        return SourceRows(table, reading_only(state_.layout, own_roles(spec, table.schema()).columns), context_,
                          expected_rows);
    };
    const SourceRows backup_rows = rows_of(backup, backup.schema().estimated_rows);
    totals_.backup.columns = backup_rows.columns();
    std::optional<SourceRows> source_rows;
    if (source != nullptr) source_rows.emplace(rows_of(*source, state_.live_rows));
    const FingerprintSpec fingerprint_spec = shared_fingerprint_spec(
        state_, backup_rows.columns(), source_rows ? source_rows->columns() : backup_rows.columns());
    if (fingerprint_spec.content.empty()) throw Error(Fault::Failed, msg::backup_shares_no_column());

    if (source_rows) add_source_rows(*source_rows, fingerprint_spec);
    add_backup_rows(backup_rows, fingerprint_spec);
    add_archive_rows(archive, fingerprint_spec);
    decide(backup_identity(state_.layout, fingerprint_spec, backup.schema()));
    return totals_;
}

void BackupComparison::for_each_batch(const std::function<void(const RowBatch&, std::span<const FoundRow>)>& sink) {
    std::size_t batch = 0;
    spool_.replay([&](RowBatch&& rows) {
        std::vector<FoundRow> found_rows = found_rows_.take(batch++);
        std::ranges::sort(found_rows, {}, &FoundRow::row);
        sink(rows, found_rows);
    });
}

void BackupComparison::add_source_rows(const SourceRows& source, const FingerprintSpec& fingerprint_spec) {
    Fingerprinter fingerprinter(fingerprint_spec, source.columns(), context_.zone);
    source.read({}, Activity::ReadingSource, [&](RowBatch&& rows) {
        for (const Fingerprint& fingerprint : fingerprinter.compute_all(rows))
            add_candidate({fingerprint, Side::Source});
    });
}

void BackupComparison::add_backup_rows(const SourceRows& backup, const FingerprintSpec& fingerprint_spec) {
    Fingerprinter fingerprinter(fingerprint_spec, backup.columns(), context_.zone);
    const WallTime taken_at = context_.zone.wall(totals_.backup.taken_at);
    ScanStats stats(state_.layout, Roles(), context_, taken_at);
    std::uint64_t batch = 0;
    backup.read({}, Activity::ReadingBackup, [&](RowBatch&& rows) {
        const std::vector<Fingerprint> fingerprints = fingerprinter.compute_all(rows);
        stats.add(rows, fingerprints);
        for (const Fingerprint& fingerprint : fingerprints) {
            if (fingerprint.born <= taken_at) totals_.newest = std::max(totals_.newest, fingerprint.born);
        }
        for (std::size_t row = 0; row < fingerprints.size(); ++row)
            add_candidate({fingerprints[row], Side::Backup, {}, batch << batch_shift | row});
        spool_.add(std::move(rows));
        ++batch;
    });
    totals_.read = stats.rows();
    if (stats.rows() > 0) totals_.floor = stats.floor();
}

void BackupComparison::add_archive_rows(TableSnapshot& archive, const FingerprintSpec& fingerprint_spec) {
    Fingerprinter fingerprinter(fingerprint_spec, state_.layout.all_columns(), context_.zone);
    // The stored fingerprint is preferred, since it still identifies a row whose values were erased.
    const bool stored_fingerprints_apply = fingerprint_spec == FingerprintSpec::of(state_.layout) ||
                                           (!fingerprint_spec.key.empty() && fingerprint_spec.age == state_.layout.age);
    ProgressCounter counter(context_.progress,
                            {state_.layout.table, Activity::ReadingArchive, 0, state_.live_rows + state_.gone.count});
    archive.rows().scan_rows({}, [&](StoredRow&& row) {
        ++counter;
        add_candidate({stored_fingerprints_apply ? row.fingerprint : fingerprinter.compute(row.values), side_of(row),
                       row.locator()});
    });
}

void BackupComparison::decide(Identity identity) {
    const auto act = [&](const BackupCandidate& row, const BackupCandidate* known) {
        const BackupAction action = decide_backup_row(row, known, state_);
        if (action == BackupAction::BeforeHorizon) ++totals_.pruned;
        if (action != BackupAction::Add && action != BackupAction::Merge) return;
        found_rows_.add(row.ordinal >> batch_shift,
                        {static_cast<std::uint32_t>(row.ordinal), known != nullptr ? known->locator : RowLocator()});
    };
    for (std::size_t partition = 0; partition < key_partitions; ++partition) {
        std::vector<BackupCandidate> all = candidates_.take(partition);
        std::ranges::sort(all, {}, [](const BackupCandidate& candidate) {
            return std::tuple(candidate.fingerprint.key, matching_rank(candidate.side), candidate.locator.id);
        });
        for (auto first = all.begin(), last = first; first != all.end(); first = last) {
            last = std::find_if(first, all.end(), [&](const BackupCandidate& candidate) {
                return candidate.fingerprint.key != first->fingerprint.key;
            });
            match_candidates({first, last}, identity, act);
        }
    }
}

}  // namespace gmsync
