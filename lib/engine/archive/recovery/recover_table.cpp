#include "engine/archive/recovery/lost_state.hpp"
#include "engine/common/budget.hpp"
#include "engine/common/clocks.hpp"
#include "engine/write/change_writer.hpp"
#include "messages/recovery.hpp"
#include "policy/gaps.hpp"
#include "policy/naming.hpp"
#include "policy/restoring.hpp"
#include "ports/record_editor.hpp"

namespace gmsync {
namespace {

/// Says what the steps of a recovery have done, beyond the counts in its result.
struct RecoveryWork {
    bool was_rebuilt = false;        ///< the table, its zipper, a column or its state was missing
    std::int64_t outdated_rows = 0;  ///< were put back as live, and may have changed or gone since the copy
    std::int64_t outdated_versions = 0;
    std::int64_t mended = 0;
};

void require_same_table(const TableCopy& copy, TableSnapshot& table, const Zone& zone) {
    const auto ours = first_sync_of(table.state(), table.history().schemas());
    const auto theirs = first_sync_of(copy.state, copy.table.history().schemas());
    if (!ours || !theirs || ours == theirs) return;
    throw Error(Fault::Failed, msg::table_begun_anew(to_the_second(*theirs, zone), to_the_second(*ours, zone))
                                   .with_advice(msg::forget_and_restore(copy.state.layout.table)));
}

/// A rebuilt layout may identify rows otherwise than the lost one did.
void recompute_fingerprints(RecoveryRun& run) {
    TableState state = run.state;
    RowCounts counts;
    ChangeWriter writer(*run.transaction, state, counts, std::nullopt, run.zone, {}, Instant(), Effect::Write);
    for (const Presence presence : {Presence::Live, Presence::Gone})
        writer.rehash(presence, Budget().list_chunk_bytes());
}

/// Tells whether a checksum that still differs after a restore does so only by what a copy cannot know: when its live
/// rows went, when its open versions closed, or what was masked since.
bool is_difference_explained(const RecoveryRun& run, const RecoveryWork& work, Part part, const PartTally& after) {
    const TableState& recorded = run.recorded;
    if (!run.copy->is_sound(part)) return false;
    if (part == Part::Versions) {
        const bool has_cause =
            work.outdated_versions > 0 || (run.was_erased_since_copy() && run.result.counts.versions > 0);
        // A version that came back open is closed where its successor starts, which no sync could do meanwhile.
        const std::int64_t surplus = after.sealed.count - recorded.closed.count;
        return has_cause && surplus >= 0 && surplus <= work.outdated_versions;
    }
    const std::int64_t shortfall = recorded.gone.count - after.sealed.count;
    const bool has_cause =
        work.outdated_rows + work.mended > 0 || (run.was_erased_since_copy() && run.result.counts.rows > 0);
    return has_cause && shortfall >= -work.outdated_rows;
}

/// Splits the rows that a restore has not brought back into those that the next sync should fetch, and those that may
/// have gone from the source before they were lost.
void count_missing_rows(RecoveryRun& run, const RecoveryWork& work, const PartTally& after) {
    const TableState& recorded = run.recorded;
    TableState& state = run.state;
    if (run.replaces()) return;
    state.lost_rows = state.checkpoint.rows_to_fetch = 0;
    if (run.copy == nullptr || !recorded.layout.is_history()) return;
    if (run.was_state_lost) {
        state.lost_rows = recorded.lost_rows;
        return;
    }
    // Gone rows that the checksum still asks for are not counted twice.
    const std::int64_t missing = std::max<std::int64_t>(
        recorded.rows_owed() - after.current - std::max(state.gone.count, after.sealed.count), 0);
    const bool lacks_gone_rows = state.gone != recorded.gone && after.sealed.count < recorded.gone.count &&
                                 (recorded.gone_id_limit() > run.copy->state.last_row_id ||
                                  recorded.gone.count - after.sealed.count > work.outdated_rows);
    state.lost_rows = lacks_gone_rows ? missing : std::min(missing, recorded.lost_rows);
    state.checkpoint.rows_to_fetch = missing - state.lost_rows;
}

/// A checksum is computed afresh only where that hides nothing, or where the user has asked for it by a reset.
void settle_checksums(RecoveryRun& run, const RecoveryWork& work, const TableTally& after) {
    TableState& state = run.state;
    const bool accepts_all = run.copy == nullptr || run.was_state_lost;
    const auto settle = [&](Part part, ArchiveChecksum TableState::*checksum, PartTally TableTally::*tally) {
        ArchiveChecksum actual = (after.*tally).sealed;
        if (run.replaces()) {
            // The copy's own damage has to show here too.
            actual += run.copy->state.*checksum;
            actual -= (run.copy->tally.*tally).sealed;
        }
        const bool was_sound = (run.before.*tally).sealed == run.recorded.*checksum;
        if (accepts_all || run.replaces() || was_sound || is_difference_explained(run, work, part, after.*tally))
            state.*checksum = actual;
    };
    settle(Part::Rows, &TableState::gone, &TableTally::rows);
    settle(Part::Versions, &TableState::closed, &TableTally::versions);
    count_missing_rows(run, work, after.rows);
    state.live_rows = after.rows.current;

    Topic& topic = state.topic;
    const ArchiveChecksum recorded = run.recorded.topic.recorded();
    const bool was_unmasked =
        run.was_erased_since_copy() && run.result.counts.events > 0 && after.events.count == recorded.count;
    if (!accepts_all && !run.replaces() && run.before.events != recorded && !was_unmasked) return;
    topic.summed_from = topic.first;
    topic.checksum = tally_events(run.table, topic);
    if (topic.checksum.count < topic.last - topic.first + 1 && (run.before.events != recorded || run.replaces()))
        topic.lost_up_to = topic.last;
}

/// Returns the time from which a reset has to assume that rows are missing.
Instant start_of_loss(const RecoveryRun& run) {
    const TableState& state = run.recorded;
    const bool follows_restore = !state.recoveries.empty() && state.recoveries.back().seq == state.seq;
    if (follows_restore && state.recoveries.back().complete_to) return *state.recoveries.back().complete_to;
    const std::optional<WallTime> from = run.state.reaches_back_to();
    return from ? run.zone.instant(*from) : state.first_synced.value_or(state.checkpoint.clock.now);
}

void note_lost_versions(RecoveryRun& run, Instant from) {
    std::vector<Pause>& pauses = run.state.zipper_pauses;
    const Pause lost{run.zone.wall(from) - Duration(1), run.state.checkpoint.business_time, true};
    // This pause goes first, since the last entry has to remain the open pause of a zipper that is switched off.
    if (lost.start < lost.end) pauses.insert(pauses.begin(), lost);
}

/// Returns whether anything is lost for good.
bool record_loss_of_reset(RecoveryRun& run, const RecoveryWork& work, const TableTally& after, Instant now) {
    const TableState& recorded = run.recorded;
    const auto has_lost = [](ArchiveChecksum was, ArchiveChecksum is) { return was != is && is.count <= was.count; };
    const bool is_empty = run.was_state_lost && work.was_rebuilt;
    const bool lost_rows =
        is_empty || (!run.was_state_lost && (has_lost(recorded.gone, after.rows.sealed) ||
                                             after.rows.current < recorded.live_rows + recorded.lost_rows));
    const bool lost_versions = !run.was_state_lost && has_lost(recorded.closed, after.versions.sealed);
    const bool lost_open_versions =
        recorded.layout.zipper == ZipperState::On && run.before.versions.current < recorded.live_rows;
    const Instant start = start_of_loss(run);
    if (lost_versions || lost_open_versions) note_lost_versions(run, start);
    if (lost_versions || (lost_rows && (recorded.layout.is_history() || recorded.layout.zipper != ZipperState::None))) {
        Gap gap{start, std::max(start, run.state.checkpoint.data_as_of()), now};
        for (const Gap& other : *run.state.gaps)
            gap.end = other.start == gap.start ? std::max(gap.end, other.end) : gap.end;
        run.state.gaps = united_gaps({&gap, 1}, *run.state.gaps);
        run.transaction->editor().replace_gaps(*run.state.gaps);
        run.result.warnings.push_back({WarningCode::Gap, msg::loss_recorded_as_gap(to_the_second(gap.start, run.zone),
                                                                                   to_the_second(gap.end, run.zone))});
    }
    return lost_rows || lost_versions || run.was_state_lost;
}

void record_what_copy_lacked(RecoveryRun& run, const RecoveryWork& work, const TableTally& after, Recovery& recovery) {
    const TableState& recorded = run.recorded;
    const Instant copied_at = run.copy->state.checkpoint.data_as_of();
    if (run.replaces()) {
        recovery.back_to_seq = run.copy->state.seq;
        recovery.has_loss = run.result.dropped.rows + run.result.dropped.versions > 0;
        return;
    }
    if (copied_at >= recorded.checkpoint.data_as_of() && run.state.checkpoint.rows_to_fetch == 0) return;
    const bool lacks_rows = run.was_state_lost ? run.result.counts.rows > 0 : after.rows.total() < recorded.rows_owed();
    if (lacks_rows || work.outdated_rows > 0)
        run.state.checkpoint.complete_to = std::min(copied_at, recorded.checkpoint.complete_to.value_or(copied_at));
    const bool lacked_versions =
        run.before.versions.total() + run.result.counts.versions < recorded.closed.count + recorded.live_rows;
    if (recorded.layout.zipper == ZipperState::On && lacked_versions) note_lost_versions(run, copied_at);
    if (run.copy->is_sound(Part::Rows) && run.copy->is_sound(Part::Versions) && run.copy->state.lost_rows == 0)
        recovery.complete_to = copied_at;
}

/// Nothing tells how far the lost warehouse had got after its copy, and consumers skip the offsets that they have had.
void skip_unknown_offsets(Topic& topic) {
    constexpr std::int64_t more_than_were_lost = 1'000'000'000;
    topic.lost_up_to = topic.last += more_than_were_lost;
}

void commit_recovery(RecoveryRun& run, const RecoveryWork& work) {
    TableState& state = run.state;
    const TableTally after = tally_table(run.table, run.recorded.topic);
    settle_checksums(run, work, after);
    const Instant now = time_now(state);
    // A table that is exactly its copy again keeps that seq, and so can serve as a copy of the original in turn.
    const bool is_its_copy = run.was_state_lost && work.was_rebuilt && work.mended == 0 && run.copy != nullptr &&
                             state.seq == run.copy->state.seq;
    state.seq += is_its_copy ? 0 : 1;
    Recovery recovery{
        {run.copy != nullptr ? ArchiveOperation::Restore : ArchiveOperation::Reset, now, run.result.counts}, state.seq};
    if (run.copy == nullptr) {
        recovery.has_loss = record_loss_of_reset(run, work, after, now);
        // A reset counts what it has accepted as missing.
        const auto missing = [](std::int64_t was, std::int64_t is) { return std::max<std::int64_t>(was - is, 0); };
        recovery.entry.counts = run.result.counts = {missing(run.recorded.rows_owed(), after.rows.total()),
                                                     missing(run.recorded.closed.count, after.versions.sealed.count),
                                                     missing(run.recorded.topic.recorded().count, after.events.count)};
    } else {
        record_what_copy_lacked(run, work, after, recovery);
    }
    const TableTally settled{
        after.rows, after.versions,
        state.topic.summed_from == run.recorded.topic.summed_from ? after.events : state.topic.checksum};
    for (const auto& damage :
         {damage_of_part(state, Part::Rows, settled.rows), damage_of_part(state, Part::Versions, settled.versions),
          damage_of_events(state.topic, settled.events)})
        run.result.damage.insert(run.result.damage.end(), damage.begin(), damage.end());
    if (run.result.damage.empty()) recovery.complete_to.reset();
    if (run.result.dropped.any()) {
        const ArchiveLogEntry undone{ArchiveOperation::Undo, now, run.result.dropped};
        state.recoveries.push_back({undone, state.seq});
        run.transaction->editor().add_to_archive_log({&undone, 1});
    }
    state.recoveries.push_back(recovery);
    if (is_its_copy && state.topic.rows != Topic::Rows::Never) skip_unknown_offsets(state.topic);

    // Unless the rows are exactly those that the events tell of, the next sync starts the topic again with all rows.
    const bool has_other_rows = run.was_state_lost || run.replaces() || recovery.has_loss ||
                                state.checkpoint.complete_to || state.topic.lost_up_to > run.recorded.topic.lost_up_to;
    if (has_other_rows && state.topic.rows == Topic::Rows::Current) state.topic.rows = Topic::Rows::Lapsed;
    state.checkpoint.needs_repair = true;
    state.checkpoint.require_comparison();
    run.transaction->commit({.state = state, .archive_log_entry = recovery.entry});
}

void merge_and_commit(RecoveryRun& run, RecoveryWork work, const NameRules& rules) {
    ArchiveResult& result = run.result;
    if (run.replaces() && !run.was_state_lost) {
        run.state = state_of_copy(run.copy->state, run.state, rules, run.zone);
        if (run.transaction != nullptr) run.state.layout = run.transaction->changes().reshape(run.state.layout);
    }
    run.before = tally_table(run.table, run.recorded.topic);
    if (run.was_state_lost) {
        count_past_records(run);
        run.recorded = run.state;
        if (run.replaces()) run.state.checkpoint = run.copy->state.checkpoint;
        recompute_fingerprints(run);
    } else if (!work.was_rebuilt) {
        result.cleared = find_damage(run.table, run.recorded, run.before);
    }
    if (run.transaction != nullptr && !result.cleared.empty()) run.transaction->changes().remove_duplicates();

    // Versions come first, since a row that is put back is then brought up to its last version.
    work.outdated_versions = merge_records(run, Part::Versions);
    work.outdated_rows = merge_records(run, Part::Rows);
    count_past_records(run);
    work.mended = mend_zipper(run);
    merge_events(run);
    const bool has_system_rows = merge_system_rows(run);
    if (work.mended > 0 && result.cleared.empty() && !result.counts.any() && !run.replaces())
        result.cleared.push_back({Damage::MalformedVersion, msg::zipper_out_of_step(msg::versions(work.mended))});

    const bool is_undone = run.replaces() && (run.recorded.seq != run.copy->state.seq ||
                                              run.recorded.checkpoint.source != run.state.checkpoint.source);
    const bool was_already_undone = !run.recorded.recoveries.empty() && run.replaces() &&
                                    run.recorded.recoveries.back().seq == run.recorded.seq &&
                                    run.recorded.recoveries.back().back_to_seq == run.copy->state.seq;
    result.is_changed = !result.cleared.empty() || result.counts.any() || result.dropped.any() || has_system_rows ||
                        work.was_rebuilt || run.was_state_lost || (is_undone && !was_already_undone);
    if (result.counts.any() && run.copy != nullptr) note_values_of_copy(run.state.layout, run.copy->state.layout);
    if (result.counts.any() && run.was_erased_since_copy())
        result.warnings.push_back({WarningCode::Recovery, msg::copy_may_hold_erased_values()});
    if (run.transaction != nullptr && result.is_changed) commit_recovery(run, work);
}

}  // namespace

void recover_table(const ArchiveJob& job, const StateClues& clues, const Inventory& listed, const TableCopy* copy,
                   RestoreMode mode, ArchiveResult& result) {
    const Binding binding = job.warehouse.binding().value();
    const NameRules rules = job.warehouse.name_rules();
    const std::string& name = result.table;
    // An earlier try, or another run, may have mended the table since it was listed.
    const bool looked_sound = find_state(listed.states, name) != nullptr && !listed.broken.contains(name);
    const Inventory inventory = looked_sound ? listed : job.warehouse.integrity().inventory();
    const auto broken = inventory.broken.find(name);
    if (broken != inventory.broken.end()) result.cleared.push_back({Damage::ObjectMissing, broken->second.cause});
    std::optional<StoredShape> shape;
    if (find_state(inventory.states, name) == nullptr) {
        std::vector<std::string> taken;
        for (const TableState& other : job.warehouse.tables()) taken.push_back(other.layout.name);
        if (broken != inventory.broken.end()) shape = describe_remains(clues, broken->second.name);
        // Without its state, a table's name in the warehouse is only a guess.
        if (!shape || shape->rows.columns.empty()) {
            const std::string wanted =
                copy != nullptr ? copy->state.layout.name : current_spec(name, clues.descriptors, {}).wanted_name();
            shape = describe_remains(clues, table_name(wanted, taken, rules));
        }
    }

    job.open(name, [&](TableSnapshot& table, TableTransaction* transaction) {
        if (copy != nullptr) require_same_table(*copy, table, binding.zone);
        if (copy != nullptr && table.state() && mode == RestoreMode::Merge)
            require_ancestor(copy->state, *table.state());
        RecoveryRun run{table,        transaction,  copy,   mode,
                        binding.zone, job.progress, result, clues.descriptors.defaults.mask_key.value};
        run.was_state_lost = !table.state();
        run.state = run.recorded =
            table.state() ? *table.state() : rebuild_state(name, shape.value(), table, copy, clues, binding, rules);
        const bool was_rebuilt = run.was_state_lost ? shape->rows.columns.empty() : broken != inventory.broken.end();
        if (transaction != nullptr) {
            transaction->editor().take_over(run.state);
        } else if (was_rebuilt || run.was_state_lost) {
            // A dry run cannot read such a table, so it gives what the copy has.
            if (copy != nullptr) result.counts = {copy->tally.rows.total(), copy->tally.versions.total(), 0};
            result.is_changed = true;
            return;
        }
        merge_and_commit(run, {.was_rebuilt = was_rebuilt}, rules);
    });
}

}  // namespace gmsync
