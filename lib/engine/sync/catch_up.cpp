#include "engine/sync/catch_up.hpp"

#include <algorithm>

#include "engine/common/source_probes.hpp"
#include "engine/compare/comparison.hpp"
#include "engine/compare/gone_rows.hpp"
#include "engine/sync/lost_rows.hpp"
#include "messages/common.hpp"
#include "messages/sync.hpp"
#include "messages/tables.hpp"
#include "model/text.hpp"
#include "policy/changes.hpp"
#include "policy/floor.hpp"
#include "policy/id_cursor.hpp"
#include "policy/incidents.hpp"
#include "policy/inference.hpp"
#include "policy/read_plan.hpp"
#include "policy/unapplied_log.hpp"

namespace gmsync {
namespace {

/// Says what a full comparison believes of the warehouse without checking.
enum class Trust { Fingerprints, Nothing };

class CatchUp {
public:
    CatchUp(TableRun& run, ChangeWriter& writer)
        : run_(run), writer_(writer), last_(run.last.value()), context_(run.context), source_(run.source_rows()) {}

    /// Each way costs more than the one before, and believes less of the warehouse.
    void run() {
        if (!needs_full_comparison() && try_incremental()) return;
        if (!run_.options.repair && !last_.checkpoint.needs_repair && try_full(Trust::Fingerprints)) return;
        try_full(Trust::Nothing);
    }

    /// Adds the history rows that the archive has never had, and believes nothing else of what it reads.
    void add_unseen_rows() {
        ScanStats stats = new_stats();
        Comparison comparison(source_, run_.transaction, run_.evolution, stats, context_, UINT64_MAX);
        if (can_read_incrementally(last_, run_.roles) && !run_.options.full) {
            comparison.compare_recent(recent_rows(last_, run_.spec, run_.roles, context_.zone));
        } else {
            comparison.compare_all();
        }
        comparison.for_each_changed(
            [&](const RowBatch& rows, std::vector<Change>& changes) { writer_.write_unseen(rows, changes); });
        run_.result().counts.read += stats.rows();
    }

private:
    [[nodiscard]] ScanStats new_stats() const { return {run_.evolution.layout, run_.roles, context_, run_.now()}; }

    bool needs_full_comparison() {
        return run_.options.full || run_.options.repair || run_.options.accepts_any_source() ||
               is_full_comparison_due(last_, run_.spec, run_.roles, run_.evolution, run_.source_address, run_.clock,
                                      context_.zone) ||
               has_floor_passed_last_run();
    }

    /// Returns the newest row's time if the last run's clock may overstate how far it read. That can happen on a
    /// replica of unknown lag, or after a pause longer than the retention if the application stamps its rows hours
    /// early.
    [[nodiscard]] std::optional<WallTime> proven_read_to() const {
        const Checkpoint& checkpoint = last_.checkpoint;
        if (checkpoint.proven_as_of) return context_.zone.wall(*checkpoint.proven_as_of);
        const std::optional<Duration> retention = run_.retention();
        if (!retention || run_.clock.now - checkpoint.data_as_of() <= *retention || !checkpoint.newest)
            return std::nullopt;
        const WallTime last_run = context_.zone.wall(checkpoint.data_as_of());
        return std::clamp(*checkpoint.newest, last_run - one_day, last_run);
    }

    bool has_floor_passed_last_run() {
        // Asked for its oldest times, a table whose rows have no age would look empty on every run.
        if (run_.roles.age == nullptr || last_.checkpoint.rows_are_undated) return false;
        const WallTime last_run = proven_read_to().value_or(context_.zone.wall(last_.checkpoint.data_as_of()));
        const StampRequest request{run_.roles.age, StampRequest::Order::Any, last_run, context_.zone,
                                   most_stragglers + 1};
        // If many rows are older than the last run, the floor is too. That is cheap to ask, with or without an index.
        if (run_.snapshot.stamps(request).size() > most_stragglers) return false;
        return probe_floor(run_.snapshot, *run_.roles.age, last_.live_rows, context_.zone) > last_run;
    }

    /// Returns false, having written nothing, if what it found can only be settled by a full comparison.
    bool try_incremental() {
        ScanStats stats = new_stats();
        Comparison comparison(source_, run_.transaction, run_.evolution, stats, context_, UINT64_MAX);
        const std::vector<Since> recent = recent_rows(last_, run_.spec, run_.roles, context_.zone);
        stats.look_for_birth(last_.checkpoint.newest);
        const Comparison::Totals found = comparison.compare_recent(recent);
        // Under a key that the source does not enforce, what looks like an update may be a second row.
        if (found.gone > 0 || (run_.roles.key_is_unenforced && found.changed > 0)) return false;
        if (may_have_missed_ids(stats, found.added) || lacks_newest_row(stats, recent.front())) return false;
        const NewIds new_ids = write_changed(comparison, found);
        run_.advance_checkpoint(Mode::Incremental, stats);
        judge_id_cursor(new_ids);
        return true;
    }

    /// Tells whether the source has lost the newest row of the last run, as after an old dump was loaded. A full
    /// comparison must then run before the application overwrites the rewound rows, which are the only evidence.
    [[nodiscard]] bool lacks_newest_row(const ScanStats& stats, const Since& read) const {
        const std::optional<WallTime> newest = last_.checkpoint.newest;
        if (!last_.layout.is_history() || read.number || newest < read.time) return false;
        if (run_.roles.cursor != run_.roles.created) return stats.newest_cursor() < newest;
        // A row that has no time but its `created` cannot be seen to be rewound.
        return !run_.roles.watch.empty() && !stats.has_found_birth();
    }

    bool may_have_missed_ids(const ScanStats& stats, std::int64_t added) {
        const CursorFormat* ids = id_cursor(last_, run_.roles);
        if (ids == nullptr) return false;
        // If the last row is gone, the ids may have started again.
        if (stats.greatest_id() < ids->greatest) return true;
        return is_on_trial(*ids) && run_.snapshot.time_range(nullptr, context_.zone).rows > last_.live_rows + added;
    }

    void judge_id_cursor(NewIds new_ids) {
        const CursorFormat* last = id_cursor(last_, run_.roles);
        if (last == nullptr || id_cursor(run_.state(), run_.roles) == nullptr) return;
        judge_order(run_.state().checkpoint.formats.at(id_in(last_.layout, run_.roles.cursor).value()), *last, new_ids);
    }

    /// Returns false, having written nothing, if someone else has added or removed rows in the warehouse.
    bool try_full(Trust trust) {
        ScanStats stats = new_stats();
        const bool can_read_again = run_.snapshot.schema().repeatable_reads;
        Comparison comparison(source_, run_.transaction, run_.evolution, stats, context_,
                              can_read_again ? useful_spool_bytes() : UINT64_MAX);
        if (can_read_again && can_read_incrementally(last_, run_.roles))
            comparison.expect_changes(recent_rows(last_, run_.spec, run_.roles, context_.zone).front());
        std::int64_t purged_early = 0;
        if (const auto oldest = trust == Trust::Fingerprints ? oldest_birth_in_source() : std::nullopt) {
            comparison.hand_out_purged_early(*oldest, last_.live_rows,
                                             [&, oldest](const RowBatch& /*none*/, std::vector<Change>& changes) {
                                                 purged_early += std::ssize(changes);
                                                 write_gone(changes, oldest);
                                             });
        }
        if (trust == Trust::Nothing) run_.transaction.changes().remove_duplicates();
        if (run_.options.part) comparison.limit_gone_to(stored_rows_in(*run_.options.part));
        // If the stored fingerprints are outdated, nothing tells what the values should be, so they cannot be checked.
        const bool repairs = trust == Trust::Nothing && run_.evolution.stored_fingerprints_apply;
        const auto read_and_compare = [&](Comparison& by) {
            return repairs ? by.compare_and_repair(last_) : by.compare_all();
        };
        const Comparison::Totals found = read_and_compare(comparison);
        if (found.stored != last_.live_rows && trust == Trust::Fingerprints) {
            run_.result().warnings.push_back(
                {WarningCode::Repaired,
                 msg::live_rows_altered(msg::live_rows(found.stored), with_commas(last_.live_rows))});
            return false;
        }
        run_.state().live_rows = found.stored - purged_early;
        run_.state().checkpoint.needs_repair = false;
        run_.advance_checkpoint(Mode::Full, stats);

        GoneRows gone(comparison, found.gone, stats);
        if (!can_read_again && found.gone > 0) {
            ScanStats second_stats = new_stats();
            Comparison second(source_, run_.transaction, run_.evolution, second_stats, context_, 0);
            read_and_compare(second);
            gone.confirm(second, second_stats, context_.budget);
        }
        // A row that the first read missed may also have changed, so the next run compares in full again.
        const bool has_unconfirmed = gone.count() < found.gone;
        if (has_unconfirmed) run_.state().checkpoint.compared_at.reset();

        if (!run_.snapshot.schema().filter.empty()) allow_for_filter(gone);
        const bool holds_back_deletes = !run_.state().layout.is_history() && !run_.options.accept_deletes &&
                                        is_mass_delete(last_.live_rows - gone.filtered(), gone.source_rows());
        if (holds_back_deletes) {
            hold_back_deletes(gone.count(), gone.source_rows());
        } else {
            write_gone(gone, run_.data_as_of(stats));
        }
        if (run_.evolution.shared_spec && run_.state().gone.count > 0)
            writer_.rehash(Presence::Gone, context_.budget.list_chunk_bytes());
        const NewIds new_ids = write_changed(comparison, found);
        // The rows that a repair puts back, or that a wider filter lets in, are old ones.
        if (trust == Trust::Fingerprints && run_.spec.only == last_.spec.only) judge_id_cursor(new_ids);
        if (run_.evolution.shared_spec && (holds_back_deletes || has_unconfirmed || run_.options.part))
            writer_.rehash(Presence::Live, context_.budget.list_chunk_bytes());
        if (trust == Trust::Nothing) {
            writer_.repair_zipper(context_.budget.list_chunk_bytes());
            account_for_lost_rows(run_, writer_, {found.stored, old_rows_added_, gone.floor()});
        }
        return true;
    }

    /// With this, a large table's purge is written while its source is still being read. It returns nothing where
    /// asking would be dear, or where a row's age does not prove it gone.
    std::optional<WallTime> oldest_birth_in_source() {
        const Schema& schema = run_.snapshot.schema();
        const Evolution& evolution = run_.evolution;
        const SourceColumn* created = run_.roles.created;
        // Under `follow` the rows are as of an earlier position than the one of which the source would answer.
        const bool is_plain_read = schema.repeatable_reads && schema.filter.empty() && !run_.options.open;
        // A zipper has to know which new rows take the keys of gone ones, and only pairing them tells.
        const bool needs_no_pairing = evolution.identity == Identity::KeyAndBirth && !evolution.shared_spec &&
                                      evolution.layout.zipper != ZipperState::On;
        if (useful_spool_bytes() > 0 || !is_plain_read || !needs_no_pairing || created == nullptr ||
            created->type.kind != ValueKind::DateTime || !schema.is_indexed(created->name))
            return std::nullopt;
        const std::vector<WallTime> oldest =
            run_.snapshot.stamps({created, StampRequest::Order::OldestFirst, run_.now(), context_.zone, 1});
        return oldest.empty() ? std::nullopt : std::optional(oldest.front());
    }

    /// A table that is sure to outgrow the spool need not fill it first.
    [[nodiscard]] std::uint64_t useful_spool_bytes() const {
        const std::uint64_t limit = context_.budget.spool_disk_bytes;
        return static_cast<std::uint64_t>(last_.live_rows * last_.average_row_bytes) > limit ? 0 : limit;
    }

    [[nodiscard]] std::vector<RowId> stored_rows_in(const TablePart& part) const {
        std::vector<ColumnId> columns;
        for (const std::string& name : part.columns) columns.push_back(last_.layout.find(name).value());
        std::vector<RowId> ids;
        run_.transaction.rows().scan_values(Presence::Live, columns,
                                            [&](const RowBatch& values, std::span<const StoredFingerprint> rows) {
                                                for (std::size_t row = 0; row < rows.size(); ++row) {
                                                    if (part.contains(values, row)) ids.push_back(rows[row].id);
                                                }
                                            });
        std::ranges::sort(ids);
        return ids;
    }

    void allow_for_filter(GoneRows& gone) {
        if (gone.count() > 0) gone.find_filtered(run_.snapshot, run_.evolution.layout, context_);
        if (run_.roles.age == nullptr || !gone.floor()) return;
        const std::int64_t rows = std::max(run_.snapshot.schema().estimated_rows, gone.source_rows());
        gone.lower_floor(probe_floor(run_.snapshot, *run_.roles.age, rows, context_.zone));
    }

    void hold_back_deletes(std::int64_t gone, std::int64_t source_rows) {
        run_.state().checkpoint.compared_at.reset();
        const Message left = msg::rows(source_rows);
        const std::string before = with_commas(last_.live_rows);
        const auto history = as_history(run_.spec, run_.snapshot.schema());
        run_.result().fail(Error(
            Fault::Failed,
            history ? msg::mass_delete_of_history(left, before, msg::deletions(gone), run_.spec.name, *history->created)
                    : msg::mass_delete(left, before, msg::deletions(gone), run_.spec.name)));
    }

    void write_gone(std::vector<Change>& changes, std::optional<WallTime> floor) {
        for (Change& change : changes) {
            if (change.reason != GoneReason::Filtered) change.reason = gone_reason(change.fingerprint, floor);
            if (change.reason == GoneReason::Purged)
                youngest_purged_ = std::max(youngest_purged_, change.fingerprint.birth());
        }
        writer_.write(RowBatch(), changes);
        context_.report({run_.spec.name, Activity::RecordingGoneRows, run_.result().counts.gone});
    }

    void write_gone(GoneRows& gone, Instant as_of) {
        const std::optional<WallTime> floor = gone.floor();
        gone.for_each([&](const RowBatch& /*none*/, std::vector<Change>& changes) { write_gone(changes, floor); });
        if (!floor) return;

        const Zone& zone = context_.zone;
        // An empty table's floor is the present, which on a replica is earlier than its clock.
        const WallTime reached = gone.source_rows() == 0 ? std::min(*floor, zone.wall(as_of)) : *floor;
        Purge purge{zone.wall(last_.checkpoint.data_as_of()), std::max(zone.wall(as_of), reached), reached,
                    youngest_purged_};
        if (const auto proven = proven_read_to()) purge = allowing_for_late_rows(purge, *proven, run_.retention());
        if (is_gap(purge, run_.spec.retention, last_.seen_retention)) record_gap(purge);
        if (const auto cut = note_purge(run_.state(), purge, run_.clock.now)) run_.report(*cut);
    }

    void record_gap(const Purge& purge) {
        // Only under `follow` has the log been read all the way to the snapshot.
        if (run_.options.open && accounts_for_all_rows(run_.state().checkpoint)) return;
        const Instant start = purge.last_run == context_.zone.wall(last_.checkpoint.data_as_of())
                                  ? last_.checkpoint.data_as_of()
                                  : context_.zone.instant(purge.last_run);
        run_.commit.gap = Gap{start, context_.zone.instant(purge.floor), run_.clock.now};
        run_.result().warnings.push_back(
            {WarningCode::Gap, msg::gap_recorded(to_the_second(purge.last_run), to_the_second(purge.floor),
                                                 purge.floor - purge.last_run)});
    }

    NewIds write_changed(Comparison& comparison, Comparison::Totals found) {
        Progress progress{run_.spec.name, Activity::Writing, 0, found.added + found.changed};
        const CursorFormat* ids = id_cursor(last_, run_.roles);
        const std::size_t cursor =
            ids != nullptr ? position_of(id_in(last_.layout, run_.roles.cursor).value(), source_.columns()) : 0;
        const WallTime last_run = context_.zone.wall(last_.checkpoint.clock.now);
        NewIds new_ids;
        comparison.for_each_changed([&](const RowBatch& rows, std::vector<Change>& changes) {
            for (const Change& change : changes) {
                if (change.op != Op::Insert) continue;
                if (ids != nullptr) new_ids.add(*ids, rows.at(change.row, cursor));
                old_rows_added_ += change.fingerprint.birth() <= last_run ? 1 : 0;
            }
            writer_.write(rows, changes);
            progress.rows += static_cast<std::int64_t>(changes.size());
            context_.report(progress);
        });
        return new_ids;
    }

    TableRun& run_;
    ChangeWriter& writer_;
    const TableState& last_;
    const JobContext& context_;
    SourceRows source_;
    std::int64_t old_rows_added_ = 0;
    std::optional<WallTime> youngest_purged_;
};

}  // namespace

void add_unseen_rows(TableRun& run, ChangeWriter& writer) {
    CatchUp(run, writer).add_unseen_rows();
}

void catch_up(TableRun& run, ChangeWriter& writer) {
    if (run.roles.zipper && run.last->layout.zipper != ZipperState::On)
        writer.start_zipper(*run.last, run.context.budget.list_chunk_bytes());
    CatchUp(run, writer).run();
}

}  // namespace gmsync
