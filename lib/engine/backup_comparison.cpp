#include "engine/backup_comparison.hpp"

#include <algorithm>
#include <tuple>

#include "engine/counter.hpp"
#include "engine/survey.hpp"

namespace gmsync {
namespace {

/// A row's ordinal is the number of its batch, and then its place there.
constexpr unsigned batch_shift = 32;

}  // namespace

BackupComparison::BackupComparison(const TableState& state, Instant taken_at, const Workspace& workspace)
    : state_(state),
      workspace_(workspace),
      totals_{.backup = {taken_at}},
      sightings_(workspace.budget.chunk_bytes),
      finds_(workspace.budget.chunk_bytes / 4),
      spool_(workspace.budget.spool_memory_bytes, UINT64_MAX) {}

BackupComparison::Totals BackupComparison::compare(Snapshot& backup, Snapshot* source, TableReader& archive,
                                                   const TableSpec& spec) {
    const auto rows_of = [&](Snapshot& table, std::int64_t expected_rows) {
        return SourceRows(table, reading_only(state_.layout, own_roles(spec, table.schema()).columns), workspace_,
                          expected_rows);
    };
    const SourceRows backup_rows = rows_of(backup, backup.schema().estimated_rows);
    totals_.backup.columns = backup_rows.columns();
    std::optional<SourceRows> source_rows;
    if (source != nullptr) source_rows.emplace(rows_of(*source, state_.live_rows));
    const Recipe recipe =
        shared_recipe(state_, backup_rows.columns(), source_rows ? source_rows->columns() : backup_rows.columns());
    if (recipe.content.empty())
        throw Error(Fault::Failed, "it shares no column with the backup's table; check that the backup is this site's");

    if (source_rows) sight_source(*source_rows, recipe);
    sight_backup(backup_rows, recipe);
    sight_archive(archive, recipe);
    decide(backup_identity(state_.layout, recipe, backup.schema()));
    return totals_;
}

void BackupComparison::for_each_batch(const std::function<void(const RowBatch&, std::span<const Find>)>& sink) {
    std::size_t batch = 0;
    spool_.replay([&](RowBatch&& rows) {
        std::vector<Find> finds = finds_.take(batch++);
        std::ranges::sort(finds, {}, &Find::row);
        sink(rows, finds);
    });
}

void BackupComparison::sight_source(const SourceRows& source, const Recipe& recipe) {
    Printer printer(recipe, source.columns(), workspace_.zone);
    source.read({}, "reading the source", [&](RowBatch&& rows) {
        for (const Print& print : printer.print_all(rows)) sight({print, Side::Source});
    });
}

void BackupComparison::sight_backup(const SourceRows& backup, const Recipe& recipe) {
    Printer printer(recipe, backup.columns(), workspace_.zone);
    const WallTime taken_at = workspace_.zone.wall(totals_.backup.taken_at);
    Survey survey(state_.layout, Roles(), workspace_, taken_at);
    std::uint64_t batch = 0;
    backup.read({}, "reading the backup", [&](RowBatch&& rows) {
        const std::vector<Print> prints = printer.print_all(rows);
        survey.add(rows, prints);
        for (const Print& print : prints) {
            if (print.born <= taken_at) totals_.newest = std::max(totals_.newest, print.born);
        }
        for (std::size_t row = 0; row < prints.size(); ++row)
            sight({prints[row], Side::Backup, {}, batch << batch_shift | row});
        spool_.add(std::move(rows));
        ++batch;
    });
    totals_.read = survey.rows();
    if (survey.rows() > 0) totals_.floor = survey.floor();
}

void BackupComparison::sight_archive(TableReader& archive, const Recipe& recipe) {
    Printer printer(recipe, state_.layout.all_columns(), workspace_.zone);
    // A stored key still knows a row whose values were masked.
    const bool stored_prints_serve =
        recipe == Recipe::of(state_.layout) || (!recipe.key.empty() && recipe.age == state_.layout.age);
    Counter counter(workspace_.progress,
                    {state_.layout.table, "reading the archive", 0, state_.live_rows + state_.gone.count});
    archive.scan_stored({}, [&](StoredRow&& row) {
        ++counter;
        sight({stored_prints_serve ? row.held.print : printer.print(row.values), side_of(row), row.address()});
    });
}

void BackupComparison::decide(Identity identity) {
    const auto act = [&](const Sighting& row, const Sighting* known) {
        if (known != nullptr && known->side != Side::Backfilled) return;
        if (known == nullptr && row.print.birth() && row.print.born < state_.layout.horizon) {
            ++totals_.pruned;
            return;
        }
        finds_.add(row.ordinal >> batch_shift,
                   {static_cast<std::uint32_t>(row.ordinal), known != nullptr ? known->address : Address()});
    };
    for (std::size_t partition = 0; partition < key_partitions; ++partition) {
        std::vector<Sighting> all = sightings_.take(partition);
        std::ranges::sort(all, {}, [](const Sighting& s) { return std::tuple(s.print.key, s.side, s.address.id); });
        for (auto first = all.begin(), last = first; first != all.end(); first = last) {
            last = std::find_if(first, all.end(), [&](const Sighting& s) { return s.print.key != first->print.key; });
            match_sightings({first, last}, identity, act);
        }
    }
}

}  // namespace gmsync
