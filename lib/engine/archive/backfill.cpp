#include "engine/archive/backfill.hpp"

#include <algorithm>

#include "engine/archive/backup_comparison.hpp"
#include "engine/common/binding.hpp"
#include "engine/common/clocks.hpp"
#include "engine/common/policy_snapshot.hpp"
#include "engine/common/source_probes.hpp"
#include "engine/common/stored_records.hpp"
#include "engine/write/table_editor.hpp"
#include "messages/archive.hpp"
#include "messages/common.hpp"
#include "messages/storage_policy.hpp"
#include "model/text.hpp"
#include "policy/backfilling.hpp"
#include "policy/privacy/column_policy.hpp"
#include "policy/privacy/value_masks.hpp"
#include "policy/roles.hpp"
#include "ports/record_editor.hpp"

namespace gmsync {
namespace {

bool lists(std::span<const std::string> tables, const std::string& table) {
    return std::ranges::count(tables, table) > 0;
}

/// A restored database does not know when it was dumped, but its newest stamp cannot be far off.
Instant time_of_backup(Source& backup, std::span<const TableState> stored, const Zone& zone) {
    const std::vector<std::string> tables = backup.tables();
    Instant newest;
    for (const TableState& state : stored) {
        if (!state.layout.is_history() || !lists(tables, state.layout.table)) continue;
        const auto snapshot = backup.open(state.layout.table);
        std::vector<std::string> names = state.spec.watch;
        for (const auto& name : {state.spec.cursor, state.spec.created, state.spec.range_column}) {
            if (name && std::ranges::count(names, *name) == 0) names.push_back(*name);
        }
        for (const std::string& name : names) {
            if (const auto stamp = newest_stamp(*snapshot, name, zone.wall(time_now(state)), zone))
                newest = std::max(newest, zone.instant(*stamp));
        }
    }
    return newest;
}

class TableBackfill {
public:
    TableBackfill(TableTransaction& transaction, const JobContext& context, Instant taken_at, ArchiveResult& result)
        : transaction_(transaction),
          context_(context),
          result_(result),
          commit_{.state = transaction.state().value()},
          state_(commit_.state),
          editor_(transaction, state_),
          comparison_(state_, taken_at, context) {}

    /// `source` is null if the live source no longer has the table.
    void compare(Snapshot& backup, Snapshot* source, const TableSpec& spec, const NameRules& rules) {
        if (const Column* column = column_with_other_masks(spec, state_.layout))
            throw Error(Fault::Failed, msg::sync_policy_first(column->source_name, spec.name));
        require_same_filter(state_.layout, spec, backup.schema());
        const Roles roles = own_roles(spec, backup.schema());
        require_no_unmasked_successor(state_.layout, spec, backup.schema(), roles.columns);
        editor_.reshape(with_columns_of_backup(state_.layout, roles.columns, rules));
        record_mask_key(state_, spec.mask_key.value);
        found_ = comparison_.compare(backup, source, transaction_, spec);
        result_.read = found_.read;
    }

    void write(Effect effect) {
        Progress progress{state_.layout.table, Activity::Backfilling, 0, result_.read};
        comparison_.for_each_batch([&](const RowBatch& rows, std::span<const BackupComparison::FoundRow> found_rows) {
            write_rows(rows, found_rows);
            progress.rows += static_cast<std::int64_t>(rows.rows());
            context_.report(progress);
        });
        const bool changed = result_.counts.rows + result_.updated > 0;
        state_.seq += changed ? 1 : 0;
        if (std::ranges::count(state_.backups, found_.backup) == 0) state_.backups.push_back(found_.backup);
        close_gaps();
        warn(changed);
        if (changed) commit_.archive_log_entry = {ArchiveOperation::Backfill, time_now(state_), result_.counts};
        if (effect == Effect::Write) transaction_.commit(commit_);
    }

private:
    void write_rows(const RowBatch& batch, std::span<const BackupComparison::FoundRow> found_rows) {
        std::vector<RowLocator> locators;
        for (const BackupComparison::FoundRow& found : found_rows) {
            if (found.stored.id != 0) locators.push_back(found.stored);
        }
        std::vector<StoredRow> stored = fetch_rows(transaction_, locators);
        editor_.skip_taken_ids();

        Fingerprinter fingerprinter(state_.layout, context_.zone);
        std::vector<StoredRow> replaced;
        std::vector<StoredRow> rows;
        for (const BackupComparison::FoundRow& found : found_rows) {
            Values values = as_values(batch, found.row, found_.backup.columns, state_.layout.columns.size());
            StoredRow row;
            if (found.stored.id == 0) {
                row = {++state_.last_row_id,
                       {},
                       0,
                       Tombstone{found_.backup.taken_at, std::string(name_of(GoneReason::Backfill))},
                       std::move(values)};
                ++result_.counts.rows;
            } else {
                StoredRow* old = find_row(stored, found.stored.id);
                row = *old;
                if (!merge_from_backup(row, values, found_.backup, state_)) continue;
                replaced.push_back(std::move(*old));
                ++result_.updated;
            }
            row.seq = state_.seq + 1;
            row.fingerprint = fingerprinter.compute(row.values);
            rows.push_back(std::move(row));
        }
        editor_.replace(replaced, rows);
    }

    void close_gaps() {
        if (!found_.floor) return;
        state_.note_floor(*found_.floor);
        const Instant start = context_.zone.instant(*found_.floor);
        const Instant end = context_.zone.instant(std::max(found_.newest, *found_.floor));
        const std::vector<Gap> gaps = transaction_.history().gaps();
        result_.gaps_closed = std::ranges::count_if(gaps, [&](const Gap& gap) {
            return gaps_outside({&gap, 1}, start, end).empty();
        });
        transaction_.editor().replace_gaps(gaps_outside(gaps, start, end));
    }

    void warn(bool changed) {
        result_.warnings = transaction_.warnings();
        if (found_.pruned > 0) {
            result_.warnings.push_back(
                {WarningCode::Backfill,
                 msg::backup_rows_before_horizon(msg::rows(found_.pruned), format_time(*state_.layout.horizon))});
        }
        if (changed && state_.erasures > 0) {
            result_.warnings.push_back({WarningCode::Backfill, msg::backup_may_hold_erased_values()});
        }
    }

    TableTransaction& transaction_;
    const JobContext& context_;
    ArchiveResult& result_;
    Commit commit_;
    TableState& state_;
    TableEditor editor_;
    BackupComparison comparison_;
    BackupComparison::Totals found_;
};

}  // namespace

std::vector<ArchiveResult> backfill_archive(const ArchiveJob& job, const Descriptors& descriptors, Source& backup,
                                            Source& source) {
    const Binding binding = job.warehouse.binding().value();
    require_source(binding, source, job.warehouse);
    if (is_bound_to(binding, backup)) throw Error(Fault::Usage, msg::backup_is_live_source());
    const std::vector<std::string> source_tables = source.tables();
    const std::vector<std::string> backup_tables = backup.tables();
    const std::vector<TableState> stored = job.warehouse.tables();
    require_same_mask_key(descriptors.defaults.mask_key.value, stored);
    const Instant taken_at = time_of_backup(backup, stored, binding.zone);
    Throttle unlimited;
    const JobContext context{binding.zone, Budget(), unlimited, job.progress};

    ArchiveJob histories = job;
    histories.selection.kinds = {TableKind::History};
    return histories.for_each_table([&](const TableState& state, ArchiveResult& result) {
        const std::string& table = state.layout.table;
        if (!lists(backup_tables, table)) {
            result.status = RunStatus::Skipped;
            return;
        }
        const TableSpec spec = current_spec(table, descriptors, stored);
        const auto transaction = job.warehouse.begin(table, job.lock_wait);
        if (transaction->state().value().checkpoint.loading) throw unfinished_load();
        TableBackfill backfill(*transaction, context, taken_at, result);
        backfill.compare(*open_under_policy(backup, spec, binding.zone),
                         (lists(source_tables, table) ? open_under_policy(source, spec, binding.zone) : nullptr).get(),
                         spec, job.warehouse.name_rules());
        backfill.write(job.effect);
    });
}

}  // namespace gmsync
