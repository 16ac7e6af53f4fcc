#include "engine/archive/origins.hpp"
#include "engine/archive/recovery/recovery_run.hpp"
#include "messages/recovery.hpp"
#include "ports/maintenance.hpp"

namespace gmsync {
namespace {

/// Returns nothing if there is no warehouse yet. One that has lost its binding goes by the copy's.
std::optional<Binding> binding_or_that_of_copy(Warehouse& warehouse, const Binding& of_copy) {
    try {
        return warehouse.binding();
    } catch (const LostBinding&) {
        warehouse.integrity().assume(of_copy);
        return warehouse.binding();
    }
}

/// A source may move, so its address decides only if no table tells by the time of its first sync.
std::optional<Message> why_another_archive(Warehouse& warehouse, const Inventory& inventory, const Binding& of_copy,
                                           const Origins& theirs) {
    const Binding binding = warehouse.binding().value();
    if (binding.zone != of_copy.zone) return msg::zones_differ(of_copy.zone.name(), binding.zone.name());
    const Origins ours = origins_of(warehouse, all_archived_tables(inventory));
    if (share_an_origin(ours, theirs)) return std::nullopt;
    if (!binding.source.empty() && binding.source != of_copy.source)
        return msg::sources_differ(of_copy.source, binding.source);
    const std::vector<LoggedOperation> recoveries = warehouse.integrity().recoveries();
    for (const auto& [table, first_synced] : ours) {
        if (!theirs.contains(table) || was_forgotten(recoveries, table)) continue;
        return msg::first_syncs_differ(table, format_time(binding.zone.wall(theirs.at(table))),
                                       format_time(binding.zone.wall(first_synced)));
    }
    return std::nullopt;
}

/// Returns the time of the warehouse's first sync, if that came after the copy's last.
std::optional<Instant> begun_after(const Inventory& inventory, std::span<const TableState> copied) {
    if (inventory.states.empty()) return std::nullopt;
    const auto begun = std::ranges::min(inventory.states, {}, &TableState::first_synced).first_synced;
    const auto is_earlier = [&](const TableState& state) { return state.checkpoint.clock.now < begun; };
    return std::ranges::all_of(copied, is_earlier) ? begun : std::nullopt;
}

/// Lists the tables of both sides, with the warehouse's state where there is one.
std::vector<TableState> tables_of_both(const Inventory& inventory, std::span<const TableState> copied) {
    std::vector<TableState> all = inventory.states;
    for (const auto& more : {std::vector(copied.begin(), copied.end()), all_archived_tables(inventory)}) {
        for (const TableState& state : more) {
            const auto is_heir = [&](const TableState& other) {
                return std::ranges::count(other.earlier_names, state.layout.table) > 0;
            };
            if (find_state(all, state.layout.table) == nullptr && std::ranges::none_of(all, is_heir))
                all.push_back(state);
        }
    }
    return all;
}

/// The copy may be from before the table was renamed. `own` is the warehouse's state, if it has one.
const TableState* find_under_any_name(std::span<const TableState> copied, const std::string& name,
                                      const TableState* own) {
    const TableState* found = find_state(copied, name);
    if (own == nullptr) return found;
    for (const std::string& earlier : own->earlier_names)
        found = found != nullptr ? found : find_state(copied, earlier);
    return found;
}

void skip(ArchiveResult& result, const Message& why) {
    result.status = RunStatus::Skipped;
    result.warnings.push_back({WarningCode::Recovery, why});
}

/// An older bookmark makes its reader get some events twice, where none would make it start from the beginning.
void restore_bookmarks(const ArchiveJob& job, std::span<const Bookmark> copied,
                       const std::map<std::string, Instant>& tables) {
    const std::vector<Bookmark> stored = job.warehouse.export_tracker().bookmarks();
    for (const Bookmark& bookmark : copied) {
        const bool is_there =
            std::ranges::any_of(stored, [&](const Bookmark& other) { return other.is_same_reader_as(bookmark); });
        if (tables.contains(bookmark.table) && !is_there) job.warehouse.export_tracker().save(bookmark, job.lock_wait);
    }
}

/// Returns the restored tables, each with the time before which its runs were pruned.
std::map<std::string, Instant> horizons_of(Warehouse& warehouse, std::span<const ArchiveResult> results) {
    const Zone zone = warehouse.binding().value().zone;
    std::map<std::string, Instant> horizons;
    for (const TableState& state : warehouse.tables()) {
        const auto result = std::ranges::find(results, state.layout.table, &ArchiveResult::table);
        if (result != results.end() && result->status == RunStatus::Ok)
            horizons[result->table] = state.layout.horizon ? zone.instant(*state.layout.horizon) : Instant::min();
    }
    return horizons;
}

std::vector<ArchiveResult> preview_into_empty_place(const ArchiveJob& job, std::span<const TableState> copied) {
    return job.for_each_of(copied, [](const TableState& state, ArchiveResult& result) {
        result.counts = state.record_counts();
        result.is_changed = true;
    });
}

}  // namespace

std::vector<ArchiveResult> restore_archive(const ArchiveJob& job, const StateClues& clues, Warehouse& copy,
                                           RestoreMode mode) {
    Warehouse& warehouse = job.warehouse;
    if (copy.address() == warehouse.address()) throw Error(Fault::Usage, msg::copy_is_warehouse());
    const std::optional<Binding> of_copy = copy.binding();
    if (!of_copy) throw Error(Fault::Usage, msg::copy_is_no_archive(copy.address()));
    const std::vector<TableState> copied = usable_tables(copy.integrity().inventory());
    const std::vector<Bookmark> bookmarks = copy.export_tracker().bookmarks();
    const Origins origins = origins_of(copy, copied);
    const auto whole_copy = copy.maintenance().read_whole();

    if (!binding_or_that_of_copy(warehouse, *of_copy)) {
        // The preview also refuses an unknown table, before anything is created.
        std::vector<ArchiveResult> preview = preview_into_empty_place(job, copied);
        if (job.effect == Effect::DryRun) return preview;
        warehouse.bind(*of_copy, job.lock_wait);
    }
    Inventory inventory = warehouse.integrity().inventory();
    if (const auto difference = why_another_archive(warehouse, inventory, *of_copy, origins)) {
        const auto begun =
            warehouse.binding().value().source == of_copy->source ? begun_after(inventory, copied) : std::nullopt;
        throw Error(Fault::Usage, begun
                                      ? msg::warehouse_begun_after_copy(copy.address(), warehouse.address(),
                                                                        to_the_second(of_copy->zone.wall(*begun)))
                                      : msg::copy_of_another_archive(copy.address(), *difference, warehouse.address()));
    }
    inventory = with_system_objects(job, std::move(inventory));
    const std::vector<LoggedOperation> recoveries = warehouse.integrity().recoveries();

    std::vector<ArchiveResult> results =
        job.for_each_of(tables_of_both(inventory, copied), [&](const TableState&, ArchiveResult& result) {
            const std::string& name = result.table;
            const bool is_broken = inventory.broken.contains(name);
            const TableState* in_copy = find_under_any_name(copied, name, find_state(inventory.states, name));
            if (in_copy == nullptr) {
                if (is_broken || !job.selection.tables.empty()) throw Error(Fault::Failed, msg::copy_lacks_table(name));
                return skip(result, mode == RestoreMode::Merge ? msg::copy_lacks_sound_table()
                                                               : msg::copy_lacks_table_to_replace(name));
            }
            const bool is_archived = is_broken || find_state(inventory.states, name) != nullptr;
            if (!is_archived && job.selection.tables.empty() && was_forgotten(recoveries, name))
                return skip(result, msg::table_was_forgotten(name));
            const auto snapshot = whole_copy->read(in_copy->layout.table);
            const TableCopy table_copy(*snapshot);
            const std::vector<DamageFound> damage = find_damage(*snapshot, table_copy.state, table_copy.tally);
            if (!damage.empty())
                result.warnings.push_back({WarningCode::Recovery, msg::copy_is_damaged(damage.front().message)});
            recover_table(job, clues, inventory, &table_copy, mode, result);
        });
    if (job.effect == Effect::DryRun) return results;

    // These steps can be repeated, so a run that finds the tables restored still takes them.
    const std::map<std::string, Instant> restored = horizons_of(warehouse, results);
    warehouse.maintenance().restore_runs(*whole_copy, restored, job.lock_wait);
    restore_bookmarks(job, bookmarks, restored);
    const std::string source = warehouse.binding().value().source;
    if (source != of_copy->source && (source.empty() || (mode == RestoreMode::Replace && job.selection.tables.empty())))
        warehouse.rebind(of_copy->source, job.lock_wait);
    return results;
}

}  // namespace gmsync
