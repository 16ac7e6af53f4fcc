#include "engine/table_sync.hpp"

#include <algorithm>

#include "engine/claims.hpp"
#include "engine/comparison.hpp"
#include "engine/first_load.hpp"
#include "engine/gone_rows.hpp"
#include "engine/seals.hpp"
#include "engine/source_probes.hpp"
#include "model/text.hpp"
#include "policy/read_plan.hpp"

namespace gmsync {
namespace {

/// After this, a `follow` that still runs is taken to be stuck.
constexpr Duration longest_silence_of_follower = std::chrono::minutes(10);

/// What a whole comparison takes on trust of the warehouse.
enum class Trust { Prints, Nothing };

class TableSync {
public:
    TableSync(Source& source, Warehouse& warehouse, const TableSpec& spec, const TableOptions& options,
              const Workspace& workspace, const TableResult& so_far)
        : options_(options),
          workspace_(workspace),
          warehouse_(warehouse),
          load_(warehouse.begin(spec.name, options.lock_wait)),
          last_(load_->state()),
          snapshot_(open(source, spec.name)),
          source_address_(source.address()),
          clock_(snapshot_->clock()),
          now_(workspace.zone.wall(clock_.now)),
          spec_(applied_spec(spec, snapshot_->schema())),
          roles_(assign_roles(spec_, snapshot_->schema())),
          window_(run_window(last_ ? &last_->checkpoint : nullptr, now_, options.business_time)),
          evolution_(plan_layout()),
          commit_{.state = last_.value_or(TableState()), .result = so_far},
          rows_(*snapshot_, evolution_.layout, workspace,
                last_ && loading() == nullptr ? last_->live_rows : snapshot_->schema().estimated_rows,
                last_ ? last_->live_rows : 0) {}

    /// Returns whether the table is whole.
    bool run(TableResult& so_far) {
        if (is_left_to_follower()) {
            so_far.mode = Mode::Follow;
            return true;
        }
        reshape();
        const auto cursor = id_in(state().layout, roles_.cursor);
        ChangeWriter writer(*load_, state(), result().counts, cursor, workspace_.zone, window_, clock_.now,
                            options_.effect);
        writer.events().begin(last_);
        if (!last_ || resumes_load()) {
            load_first(writer);
        } else {
            const bool starts_zipper = roles_.zipper && last_->layout.zipper != ZipperState::On;
            if (starts_zipper) writer.start_zipper(*last_, list_chunk_bytes());
            if (needs_whole_comparison() || !try_incremental(writer)) {
                if (options_.repair || !try_whole(writer, Trust::Prints)) try_whole(writer, Trust::Nothing);
            }
        }
        // The source's DDL waits for the snapshot, and need not wait for our indexes too.
        snapshot_.reset();
        finish(so_far);
        return !state().checkpoint.loading;
    }

private:
    TableState& state() { return commit_.state; }
    TableResult& result() { return *commit_.result; }
    [[nodiscard]] std::size_t list_chunk_bytes() const { return workspace_.budget.list_chunk_bytes(); }
    void warn(std::span<const Warning> warnings) {
        for (const Warning& warning : warnings) {
            if (std::ranges::count(result().warnings, warning.message, &Warning::message) == 0)
                result().warnings.push_back(warning);
        }
    }

    std::unique_ptr<Snapshot> open(Source& source, const std::string& table) {
        if (!options_.open) return source.open(table);
        PlacedSnapshot opened = options_.open(last_);
        place_ = std::move(opened.place);
        return std::move(opened.snapshot);
    }

    /// Writing the source's present state would skip the changes that `follow` has yet to apply.
    bool is_left_to_follower() {
        const bool is_routine =
            !options_.open && !options_.full && !options_.repair && !options_.accept_deletes && !options_.business_time;
        return is_routine && last_ && last_->checkpoint.log && spec_ == last_->spec &&
               clock_.now - last_->checkpoint.log->saved_at < longest_silence_of_follower &&
               warehouse_.is_claimed(follower_claim(spec_.name));
    }

    [[nodiscard]] const Loading* loading() const {
        return last_ && last_->checkpoint.loading ? &*last_->checkpoint.loading : nullptr;
    }
    [[nodiscard]] bool resumes_load() const {
        // After its own first page, a run with --full is still loading.
        const bool must_compare = options_.repair || (options_.full && commit_.result->mode != Mode::First);
        return loading() != nullptr && !must_compare && options_.effect == Effect::Write &&
               can_resume(*last_, evolution_, snapshot_->schema(), roles_, source_address_);
    }

    [[nodiscard]] Evolution plan_layout() const {
        const Schema& schema = snapshot_->schema();
        if (last_) return evolve(*last_, spec_, schema, roles_, warehouse_.name_rules(), workspace_.zone);
        return first_layout(spec_, schema, roles_, load_->stored_names(), warehouse_.name_rules());
    }

    void reshape() {
        warn(roles_.warnings);
        warn(evolution_.warnings);
        if (!last_ || !evolution_.changes.empty()) commit_.schema_changes = evolution_.changes;
        state().spec = spec_;
        reshape_keeping_seals(*load_, evolution_.layout, state());
        track_zipper(state(), last_, window_);
    }

    bool needs_whole_comparison() {
        return options_.full || options_.repair ||
               is_whole_comparison_due(*last_, spec_, roles_, evolution_, source_address_, clock_) ||
               has_floor_passed_last_run();
    }

    bool has_floor_passed_last_run() {
        if (roles_.age == nullptr) return false;
        const WallTime last_run = workspace_.zone.wall(last_->checkpoint.clock.now);
        const StampRequest request{roles_.age, StampRequest::Order::Any, last_run, workspace_.zone,
                                   most_stragglers + 1};
        // Nearly always the first rows that the source looks at settle it, with or without an index.
        if (snapshot_->stamps(request).size() > most_stragglers) return false;
        return probe_floor(*snapshot_, *roles_.age, last_->live_rows, workspace_.zone) > last_run;
    }

    void load_first(ChangeWriter& writer) {
        // Whatever changes while the pages are loaded is for the next run, which takes up from when the first began.
        const Instant began = loading() != nullptr ? loading()->began : clock_.now;
        const auto page = options_.effect == Effect::Write
                              ? next_page(snapshot_->schema(), roles_, loading(), workspace_.budget.pages)
                              : std::nullopt;
        Survey survey(evolution_.layout, roles_, workspace_, workspace_.zone.wall(began));
        const auto last_key = load_rows(rows_, page, evolution_.layout, survey, writer, workspace_);
        record(Mode::First, survey);

        Checkpoint& checkpoint = state().checkpoint;
        checkpoint.compared_at = began;
        if (last_key) checkpoint.loading = Loading{began, page->index->order, *last_key};
        if (!last_) return;
        for (auto& [id, mark] : checkpoint.marks) mark = std::max(mark, last_->checkpoint.marks.at(id));
        checkpoint.newest = std::max(checkpoint.newest, last_->checkpoint.newest);
        state().average_row_bytes = last_->average_row_bytes;
    }

    /// False if what it found can only be settled by reading the whole table; then it has written nothing.
    bool try_incremental(ChangeWriter& writer) {
        Survey survey(evolution_.layout, roles_, workspace_, now_);
        Comparison comparison(rows_, *load_, evolution_, survey, workspace_, UINT64_MAX);
        const Comparison::Totals found = comparison.compare_recent(recent_rows(*last_, spec_, roles_));
        // Under a key that the source does not enforce, what looks like an update may be a second row.
        if (found.gone > 0 || (roles_.key_is_claimed && found.changed > 0)) return false;
        write_changed(comparison, found, writer);
        record(Mode::Incremental, survey);
        return true;
    }

    /// False if someone has added or removed rows in the warehouse; then it has written nothing.
    bool try_whole(ChangeWriter& writer, Trust trust) {
        Survey survey(evolution_.layout, roles_, workspace_, now_);
        const bool can_read_again = snapshot_->schema().repeatable_reads;
        Comparison comparison(rows_, *load_, evolution_, survey, workspace_,
                              can_read_again ? workspace_.budget.spool_disk_bytes : UINT64_MAX);
        if (trust == Trust::Nothing) load_->remove_doubles();
        // Where the stored prints no longer serve, the values are read in any case, and nothing tells what they were.
        const bool mends = trust == Trust::Nothing && evolution_.stored_prints_serve;
        const auto look = [&](Comparison& by) { return mends ? by.compare_and_mend(*last_) : by.compare_whole(); };
        const Comparison::Totals found = look(comparison);
        if (found.held != last_->live_rows && trust == Trust::Prints) {
            result().warnings.push_back(
                {WarningCode::Mended,
                 fmt::format("the warehouse had {}, where the last run left {}; it now follows the source again, "
                             "but something other than gmsync has written to it",
                             count_of(found.held, "live row"), with_commas(last_->live_rows))});
            return false;
        }
        state().live_rows = found.held;
        record(Mode::Full, survey);

        GoneRows gone(comparison, found.gone, survey);
        if (!can_read_again && found.gone > 0) {
            Survey second_survey(evolution_.layout, roles_, workspace_, now_);
            Comparison second(rows_, *load_, evolution_, second_survey, workspace_, 0);
            look(second);
            gone.confirm(second, second_survey, workspace_.budget);
        }
        // A row that the first look missed may have changed, too.
        const bool spares_some = gone.count() < found.gone;
        if (spares_some) state().checkpoint.compared_at.reset();

        const bool holds_back = !state().layout.is_history() && !options_.accept_deletes &&
                                is_mass_delete(last_->live_rows, gone.source_rows());
        if (holds_back) {
            hold_back_deletes(gone.count(), gone.source_rows());
        } else {
            write_gone(gone, writer);
        }
        if (evolution_.bridge && state().gone.count > 0) writer.reprint(Presence::Gone, list_chunk_bytes());
        write_changed(comparison, found, writer);
        if (evolution_.bridge && (holds_back || spares_some)) writer.reprint(Presence::Live, list_chunk_bytes());
        if (trust == Trust::Nothing) writer.mend_zipper(list_chunk_bytes());
        return true;
    }

    void hold_back_deletes(std::int64_t gone, std::int64_t source_rows) {
        state().checkpoint.compared_at.reset();
        result().fail(Error(Fault::Failed,
                            "the source has {}, down from {}, so {} not applied (inserts and updates were); if the "
                            "rows are really gone, run `gmsync sync --table {} --accept-deletes`",
                            count_of(source_rows, "row"), with_commas(last_->live_rows),
                            count_of(gone, "deletion") + " were", spec_.name));
    }

    void write_gone(GoneRows& gone, ChangeWriter& writer) {
        const std::optional<WallTime> floor = gone.floor();
        std::optional<WallTime> youngest_purged;
        gone.for_each([&](const RowBatch& none, std::vector<Change>& changes) {
            for (Change& change : changes) {
                change.reason = gone_reason(change.print, floor);
                if (change.reason == GoneReason::Purged)
                    youngest_purged = std::max(youngest_purged, change.print.birth());
            }
            writer.write(none, changes);
            workspace_.report({spec_.name, "recording gone rows", result().counts.gone});
        });
        if (!floor) return;
        const Purge purge{workspace_.zone.wall(last_->checkpoint.clock.now), now_, *floor, youngest_purged};
        if (is_gap(purge, spec_.retention, last_->seen_retention)) record_gap(purge);
        if (const auto measured = measured_retention(purge)) state().seen_retention = measured;
    }

    void record_gap(const Purge& purge) {
        commit_.gap = Gap{last_->checkpoint.clock.now, workspace_.zone.instant(purge.floor), clock_.now};
        result().warnings.push_back(
            {WarningCode::Gap,
             fmt::format("rows from {} to {} ({}) may have come and gone unseen, as the source no longer reaches back "
                         "to the last run; sync this table more often",
                         format_time(whole_seconds(purge.last_run)), format_time(whole_seconds(purge.floor)),
                         describe(purge.floor - purge.last_run))});
    }

    void write_changed(Comparison& comparison, Comparison::Totals found, ChangeWriter& writer) {
        Progress progress{spec_.name, "writing", 0, found.added + found.changed};
        comparison.for_each_changed([&](const RowBatch& rows, std::vector<Change>& changes) {
            writer.write(rows, changes);
            progress.rows += static_cast<std::int64_t>(changes.size());
            workspace_.report(progress);
        });
    }

    void record(Mode mode, const Survey& survey) {
        result().mode = mode;
        result().counts.read += survey.rows();
        Checkpoint& checkpoint = state().checkpoint;
        checkpoint.source = source_address_;
        checkpoint.clock = clock_;
        checkpoint.loading.reset();
        checkpoint.marks = survey.marks();
        checkpoint.latest_time = window_.now;
        checkpoint.business_time = window_.zipper_time();
        if (mode == Mode::Incremental) {
            checkpoint.newest = std::max(checkpoint.newest, survey.newest_cursor());
            return;
        }
        checkpoint.newest = survey.newest_cursor();
        checkpoint.compared_at = clock_.now;
        state().average_row_bytes = survey.average_row_bytes();
        if (const auto floor = survey.floor()) state().note_floor(*floor);
    }

    void finish(TableResult& so_far) {
        warn(load_->warnings());
        if (commit_.schema_changes) state().seq = std::max(state().seq, (last_ ? last_->seq : 0) + 1);
        // A table that this run has moved on no longer stands where `follow` left it.
        const bool has_moved = !last_ || state().seq != last_->seq || state().layout != last_->layout ||
                               spec_ != last_->spec || source_address_ != last_->checkpoint.source;
        if (place_) place_->key_is_claimed = roles_.key_is_claimed;
        if (place_ || has_moved) state().checkpoint.log = place_;
        result().seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
        TableResult outcome = result();
        if (state().checkpoint.loading) {
            commit_.result.reset();
        } else {
            workspace_.report({spec_.name, outcome.mode == Mode::First ? "indexing" : "committing"});
        }
        if (options_.effect == Effect::Write) load_->commit(commit_);
        so_far = std::move(outcome);
    }

    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    const TableOptions& options_;
    const Workspace& workspace_;
    Warehouse& warehouse_;
    std::unique_ptr<Load> load_;
    std::optional<TableState> last_;
    std::optional<LogPlace> place_;
    std::unique_ptr<Snapshot> snapshot_;
    std::string source_address_;
    SourceClock clock_;
    WallTime now_;
    TableSpec spec_;
    Roles roles_;
    RunWindow window_;
    Evolution evolution_;
    Commit commit_;
    SourceRows rows_;
};

}  // namespace

TableResult sync_table(Source& source, Warehouse& warehouse, const TableSpec& spec, const TableOptions& options,
                       const Workspace& workspace, const RetryPauses& pauses) {
    TableResult result{.table = spec.name};
    const auto attempt = [&](const Error* previous) {
        Workspace space = workspace;
        if (previous != nullptr) {
            result.warnings.push_back({WarningCode::Retried, fmt::format("it took another try: {}", previous->what())});
            // It may be the second read that failed, so a retry does without one.
            space.budget.spool_disk_bytes = UINT64_MAX;
        }
        return TableSync(source, warehouse, spec, options, space, result).run(result);
    };
    while (!with_retries(pauses, attempt)) {
    }
    return result;
}

void record_failed_run(Warehouse& warehouse, const TableResult& result, Instant time) {
    try {
        warehouse.record_failure(result, time);
        if (result.error.value().fault() != Fault::Absent) return;
        const auto load = warehouse.begin(result.table, std::chrono::seconds(10));
        if (!load->state() || load->state()->topic.table_dropped) return;
        Commit commit{.state = *load->state()};
        commit.state.checkpoint.log.reset();
        commit.state.checkpoint.compared_at.reset();
        EventWriter(*load, commit.state, time, Effect::Write).table_dropped();
        load->commit(commit);
    } catch (const Error&) {
        // The next run will try again.
    }
}

}  // namespace gmsync
