#include "engine/backfill.hpp"

#include <algorithm>

#include "engine/addresses.hpp"
#include "engine/backup_comparison.hpp"
#include "engine/binding.hpp"
#include "engine/clocks.hpp"
#include "engine/seals.hpp"
#include "engine/source_probes.hpp"
#include "model/text.hpp"
#include "policy/backfilling.hpp"
#include "policy/roles.hpp"

namespace gmsync {
namespace {

bool lists(std::span<const std::string> tables, const std::string& table) {
    return std::ranges::count(tables, table) > 0;
}

/// A restored database does not know when it was dumped, but its newest stamp cannot be far off.
Instant time_of_backup(Source& backup, std::span<const TableState> held, const Zone& zone) {
    const std::vector<std::string> tables = backup.tables();
    Instant newest;
    for (const TableState& state : held) {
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
    TableBackfill(Load& load, const Workspace& workspace, Instant taken_at, UpkeepResult& result)
        : load_(load),
          workspace_(workspace),
          result_(result),
          commit_{.state = load.state().value()},
          state_(commit_.state),
          comparison_(state_, taken_at, workspace) {}

    /// `source` is null if it has lost the whole table.
    void compare(Snapshot& backup, Snapshot* source, const TableSpec& spec, const NameRules& rules) {
        const Roles roles = own_roles(spec, backup.schema());
        reshape_keeping_seals(load_, with_columns_of_backup(state_.layout, roles.columns, rules), state_);
        found_ = comparison_.compare(backup, source, load_, spec);
        result_.read = found_.read;
    }

    void write(Effect effect) {
        Progress progress{state_.layout.table, "backfilling", 0, result_.read};
        comparison_.for_each_batch([&](const RowBatch& rows, std::span<const BackupComparison::Find> finds) {
            write_rows(rows, finds);
            progress.rows += static_cast<std::int64_t>(rows.rows());
            workspace_.report(progress);
        });
        const bool changed = result_.counts.rows + result_.updated > 0;
        state_.seq += changed ? 1 : 0;
        if (std::ranges::count(state_.backups, found_.backup) == 0) state_.backups.push_back(found_.backup);
        close_gaps();
        warn(changed);
        if (changed) commit_.upkeep = {Upkeep::Backfill, time_now(state_), result_.counts};
        if (effect == Effect::Write) load_.commit(commit_);
    }

private:
    void write_rows(const RowBatch& batch, std::span<const BackupComparison::Find> finds) {
        std::vector<Address> addresses;
        for (const BackupComparison::Find& find : finds) {
            if (find.held.id != 0) addresses.push_back(find.held);
        }
        std::vector<StoredRow> held = fetch_rows(load_, std::exchange(addresses, {}));
        if (!std::exchange(ids_checked_, true)) state_.last_row_id = load_.last_taken_id(state_.last_row_id);

        Printer printer(state_.layout, workspace_.zone);
        std::vector<StoredRow> rows;
        for (const BackupComparison::Find& find : finds) {
            Values values = as_values(batch, find.row, found_.backup.columns, state_.layout.columns.size());
            StoredRow row;
            if (find.held.id == 0) {
                row = {{++state_.last_row_id},
                       0,
                       Loss{found_.backup.taken_at, std::string(name_of(GoneReason::Backfill))},
                       std::move(values)};
                ++result_.counts.rows;
            } else {
                const StoredRow* old = find_row(held, find.held.id);
                row = *old;
                if (!merge_from_backup(row, values, found_.backup, state_)) continue;
                state_.gone -= seal_of_gone({old, 1});
                addresses.push_back(find.held);
                ++result_.updated;
            }
            row.seq = state_.seq + 1;
            row.held.print = printer.print(row.values);
            rows.push_back(std::move(row));
        }
        load_.drop_rows(std::exchange(addresses, {}));
        if (!rows.empty()) load_.put_rows(rows);
        for (const StoredRow& row : rows) addresses.push_back(row.address());
        state_.gone += seal_of_gone(fetch_rows(load_, addresses));
    }

    void close_gaps() {
        if (!found_.floor) return;
        state_.note_floor(*found_.floor);
        const Instant start = workspace_.zone.instant(*found_.floor);
        const Instant end = workspace_.zone.instant(std::max(found_.newest, *found_.floor));
        const std::vector<Gap> gaps = load_.gaps();
        result_.gaps_closed = std::ranges::count_if(gaps, [&](const Gap& gap) {
            return gaps_outside({&gap, 1}, start, end).empty();
        });
        load_.replace_gaps(gaps_outside(gaps, start, end));
    }

    void warn(bool changed) {
        result_.warnings = load_.warnings();
        if (found_.pruned > 0) {
            result_.warnings.push_back(
                {WarningCode::Backfill,
                 fmt::format("left out {} from before {}, to which the archive was pruned",
                             count_of(found_.pruned, "row"), format_time(*state_.layout.horizon))});
        }
        if (changed && state_.erasures > 0) {
            result_.warnings.push_back(
                {WarningCode::Backfill,
                 "the backup may hold values that were erased here; run `gmsync archive erase` again"});
        }
    }

    Load& load_;
    const Workspace& workspace_;
    UpkeepResult& result_;
    Commit commit_;
    TableState& state_;
    BackupComparison comparison_;
    BackupComparison::Totals found_;
    bool ids_checked_ = false;
};

}  // namespace

std::vector<UpkeepResult> backfill_archive(const UpkeepJob& job, std::span<const TableSpec> descriptors, Source& backup,
                                           Source& source) {
    const Binding binding = job.warehouse.binding().value();
    require_source(binding, source, job.warehouse);
    if (is_bound_to(binding, backup))
        throw Error(Fault::Usage,
                    "--from is the live source itself; restore the backup as another database, and name that");
    const std::vector<std::string> source_tables = source.tables();
    const std::vector<std::string> backup_tables = backup.tables();
    const std::vector<TableState> held = job.warehouse.tables();
    const Instant taken_at = time_of_backup(backup, held, binding.zone);
    Throttle unlimited;
    const Workspace workspace{binding.zone, Budget(), unlimited, job.progress};

    UpkeepJob histories = job;
    histories.selection.kinds = {TableKind::History};
    return histories.for_each_table([&](const TableState& state, UpkeepResult& result) {
        const std::string& table = state.layout.table;
        if (!lists(backup_tables, table)) {
            result.status = RunStatus::Skipped;
            return;
        }
        const TableSpec spec = current_spec(table, descriptors, held);
        const auto load = job.warehouse.begin(table, job.lock_wait);
        if (load->state()->checkpoint.loading) throw unfinished_load();
        TableBackfill backfill(*load, workspace, taken_at, result);
        backfill.compare(*backup.open(table), (lists(source_tables, table) ? source.open(table) : nullptr).get(), spec,
                         job.warehouse.name_rules());
        backfill.write(job.effect);
    });
}

}  // namespace gmsync
