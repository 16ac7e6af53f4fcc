#include "engine/backfill.hpp"

#include <algorithm>

#include "engine/addresses.hpp"
#include "engine/binding.hpp"
#include "engine/clocks.hpp"
#include "engine/counter.hpp"
#include "engine/row_spool.hpp"
#include "engine/seals.hpp"
#include "engine/source_probes.hpp"
#include "engine/survey.hpp"
#include "model/text.hpp"
#include "policy/backfilling.hpp"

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

/// The layout as if its live columns were those of these that it has.
Layout reading_only(Layout layout, std::span<const SourceColumn* const> columns) {
    std::vector<ColumnId> ids;
    for (const SourceColumn* column : columns) {
        if (const auto id = layout.find(column->name)) ids.push_back(*id);
    }
    for (Column& column : layout.columns) column.state = ColumnState::Dropped;
    for (const ColumnId id : ids) layout.columns[id].state = ColumnState::Live;
    return layout;
}

class TableBackfill {
public:
    TableBackfill(Load& load, const Workspace& workspace, Instant taken_at, UpkeepResult& result)
        : load_(load),
          workspace_(workspace),
          result_(result),
          commit_{.state = load.state().value()},
          state_(commit_.state),
          backup_{taken_at},
          sightings_(workspace.budget.chunk_bytes),
          actions_(workspace.budget.chunk_bytes / 4),
          spool_(workspace.budget.spool_memory_bytes, UINT64_MAX) {}

    /// `source` is null if it has lost the whole table.
    void compare(Snapshot& backup, Snapshot* source, const TableSpec& spec, const NameRules& rules) {
        const Roles roles = own_roles(spec, backup.schema());
        reshape_keeping_seals(load_, with_columns_of_backup(state_.layout, roles.columns, rules), state_);
        const SourceRows backup_rows(backup, reading_only(state_.layout, roles.columns), workspace_,
                                     backup.schema().estimated_rows);
        backup_.columns = backup_rows.columns();
        std::optional<SourceRows> source_rows;
        if (source != nullptr) {
            source_rows.emplace(*source, reading_only(state_.layout, own_roles(spec, source->schema()).columns),
                                workspace_, state_.live_rows);
        }
        const Recipe recipe =
            shared_recipe(state_, backup_.columns, source_rows ? source_rows->columns() : backup_.columns);
        if (recipe.content.empty())
            throw Error(Fault::Failed,
                        "it shares no column with the backup's table; check that the backup is this site's");

        if (source_rows) sight_source(*source_rows, recipe);
        sight_backup(backup_rows, recipe);
        sight_archive(recipe);
        const Column* created = recipe.age_is_created ? &state_.layout.columns[*recipe.age] : nullptr;
        if (created == nullptr) return decide(Identity::Key);
        const bool converted = created->declared != backup.schema().find(created->source_name)->declared;
        decide(converted ? Identity::KeyAndConvertedBirth : Identity::KeyAndBirth);
    }

    void write(Effect effect) {
        Progress progress{state_.layout.table, "backfilling", 0, result_.read};
        std::size_t batch = 0;
        spool_.replay([&](RowBatch&& rows) {
            write_rows(rows, actions_.take(batch++));
            progress.rows += static_cast<std::int64_t>(rows.rows());
            workspace_.report(progress);
        });
        const bool changed = result_.counts.rows + result_.updated > 0;
        state_.seq += changed ? 1 : 0;
        if (std::ranges::count(state_.backups, backup_) == 0) state_.backups.push_back(backup_);
        close_gaps();
        warn(changed);
        if (changed) commit_.upkeep = {Upkeep::Backfill, time_now(state_), result_.counts};
        if (effect == Effect::Write) load_.commit(commit_);
    }

private:
    /// A row of a batch of the backup, and the backfilled row that it is, if any.
    struct Action {
        std::size_t row;
        Address held;
    };
    static constexpr unsigned batch_shift = 32;

    void sight(const Sighting& sighting) { sightings_.add(partition_of(sighting.print.key), sighting); }

    void sight_source(const SourceRows& source, const Recipe& recipe) {
        Printer printer(recipe, source.columns(), workspace_.zone);
        source.read({}, "reading the source", [&](RowBatch&& rows) {
            for (const Print& print : printer.print_all(rows)) sight({print, Side::Source});
        });
    }

    void sight_backup(const SourceRows& backup, const Recipe& recipe) {
        Printer printer(recipe, backup.columns(), workspace_.zone);
        const WallTime taken_at = workspace_.zone.wall(backup_.taken_at);
        Survey survey(state_.layout, Roles(), workspace_, taken_at);
        std::uint64_t batch = 0;
        backup.read({}, "reading the backup", [&](RowBatch&& rows) {
            const std::vector<Print> prints = printer.print_all(rows);
            survey.add(rows, prints);
            for (const Print& print : prints) {
                if (print.born <= taken_at) newest_ = std::max(newest_, print.born);
            }
            for (std::size_t row = 0; row < prints.size(); ++row)
                sight({prints[row], Side::Backup, {}, batch << batch_shift | row});
            spool_.add(std::move(rows));
            ++batch;
        });
        result_.read = survey.rows();
        if (survey.rows() > 0) floor_ = survey.floor();
    }

    void sight_archive(const Recipe& recipe) {
        Printer printer(recipe, state_.layout.all_columns(), workspace_.zone);
        // A stored key still knows a row whose values were masked.
        const bool stored_prints_serve =
            recipe == Recipe::of(state_.layout) || (!recipe.key.empty() && recipe.age == state_.layout.age);
        Counter counter(workspace_.progress,
                        {state_.layout.table, "reading the archive", 0, state_.live_rows + state_.gone.count});
        load_.scan_stored({}, [&](StoredRow&& row) {
            ++counter;
            const bool is_backfilled = row.loss && row.loss->reason == name_of(GoneReason::Backfill);
            sight({stored_prints_serve ? row.held.print : printer.print(row.values),
                   is_backfilled ? Side::Backfilled
                   : row.loss    ? Side::Gone
                                 : Side::Live,
                   row.address()});
        });
    }

    void decide(Identity identity) {
        const auto act = [&](const Sighting& row, const Sighting* known) {
            if (known != nullptr && known->side != Side::Backfilled) return;
            if (known == nullptr && row.print.birth() && row.print.born < state_.layout.horizon) {
                ++pruned_;
                return;
            }
            actions_.add(row.ordinal >> batch_shift,
                         {static_cast<std::uint32_t>(row.ordinal), known != nullptr ? known->address : Address()});
        };
        for (std::size_t partition = 0; partition < key_partitions; ++partition) {
            std::vector<Sighting> all = sightings_.take(partition);
            std::ranges::sort(all, {}, [](const Sighting& s) { return std::tuple(s.print.key, s.side, s.address.id); });
            for (auto first = all.begin(), last = first; first != all.end(); first = last) {
                last =
                    std::find_if(first, all.end(), [&](const Sighting& s) { return s.print.key != first->print.key; });
                match_sightings({first, last}, identity, act);
            }
        }
    }

    void write_rows(const RowBatch& batch, std::vector<Action> actions) {
        std::ranges::sort(actions, {}, &Action::row);
        std::vector<Address> addresses;
        for (const Action& action : actions) {
            if (action.held.id != 0) addresses.push_back(action.held);
        }
        std::vector<StoredRow> held = fetch_rows(load_, std::exchange(addresses, {}));
        if (!std::exchange(ids_checked_, true)) state_.last_row_id = load_.last_taken_id(state_.last_row_id);

        Printer printer(state_.layout, workspace_.zone);
        std::vector<StoredRow> rows;
        for (const Action& action : actions) {
            Values values = as_values(batch, action.row, backup_.columns, state_.layout.columns.size());
            StoredRow row;
            if (action.held.id == 0) {
                row = {{++state_.last_row_id},
                       0,
                       Loss{backup_.taken_at, std::string(name_of(GoneReason::Backfill))},
                       std::move(values)};
                ++result_.counts.rows;
            } else {
                const StoredRow* old = find_row(held, action.held.id);
                row = *old;
                if (!merge_from_backup(row, values, backup_, state_)) continue;
                state_.gone -= seal_of_gone({old, 1});
                addresses.push_back(action.held);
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
        if (!floor_) return;
        state_.note_floor(*floor_);
        const Instant start = workspace_.zone.instant(*floor_);
        const Instant end = workspace_.zone.instant(std::max(newest_, *floor_));
        const std::vector<Gap> gaps = load_.gaps();
        result_.gaps_closed = std::ranges::count_if(gaps, [&](const Gap& gap) {
            return gaps_outside({&gap, 1}, start, end).empty();
        });
        load_.replace_gaps(gaps_outside(gaps, start, end));
    }

    void warn(bool changed) {
        result_.warnings = load_.warnings();
        if (pruned_ > 0) {
            result_.warnings.push_back(
                {WarningCode::Backfill, fmt::format("left out {} from before {}, to which the archive was pruned",
                                                    count_of(pruned_, "row"), format_time(*state_.layout.horizon))});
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
    Backup backup_;
    Partitions<Sighting> sightings_;
    Partitions<Action> actions_;  ///< by batch
    RowSpool spool_;
    std::optional<WallTime> floor_;
    WallTime newest_;
    std::int64_t pruned_ = 0;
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
