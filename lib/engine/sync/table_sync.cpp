#include "engine/sync/table_sync.hpp"

#include <algorithm>

#include "engine/common/advisory_locks.hpp"
#include "engine/common/clocks.hpp"
#include "engine/common/policy_snapshot.hpp"
#include "engine/sync/catch_up.hpp"
#include "engine/sync/first_load.hpp"
#include "engine/sync/policy_steps.hpp"
#include "engine/sync/source_checks.hpp"
#include "engine/sync/stale_source.hpp"
#include "engine/write/split_columns.hpp"
#include "engine/write/zipper_rows.hpp"
#include "messages/sync.hpp"
#include "messages/trust.hpp"
#include "policy/privacy/value_masks.hpp"
#include "policy/read_plan.hpp"
#include "policy/source_trust.hpp"
#include "policy/unapplied_log.hpp"

namespace gmsync {
namespace {

/// A `follow` that has not committed for this long is taken to be stuck, and `sync` takes its table over.
constexpr Duration longest_silence_of_follower = std::chrono::minutes(10);

/// A routine sync leaves a followed table alone, since writing its present state would skip the versions in between.
bool is_left_to_follower(const TableRun& run, Warehouse& warehouse) {
    const TableOptions& options = run.options;
    const bool is_routine =
        !options.open && !options.full && !options.repair && !options.accept_deletes && !options.business_time;
    return is_routine && run.last && run.spec == run.last->spec && is_followed(*run.last, warehouse) &&
           run.clock.now - run.last->checkpoint.log->saved_at < longest_silence_of_follower;
}

void plan(TableRun& run, const TableSpec& described, const NameRules& rules) {
    const Schema& schema = run.snapshot.schema();
    run.spec = applied_spec(described, schema);
    run.roles = assign_roles(run.spec, schema);
    run.window = run_window(run.last_checkpoint(), run.now(), run.options.business_time);
    run.evolution = run.last
                        ? evolve(*run.last, run.spec, schema, run.roles, rules, run.context.zone)
                        : first_layout(run.spec, schema, run.roles, run.transaction.changes().stored_names(), rules);
}

void apply_schema(TableRun& run) {
    run.warn(run.roles.warnings);
    run.warn(run.evolution.warnings);
    if (!run.last || !run.evolution.changes.empty()) run.commit.schema_changes = run.evolution.changes;
    run.state().spec = run.spec;
    TableEditor(run.transaction, run.state()).reshape(run.evolution.layout);
    if (run.options.effect == Effect::Write)
        join_split_columns(run.transaction, run.state(), run.evolution.split_columns, run.context.zone);
    record_mask_key(run.state(), run.spec.mask_key.value);
    track_zipper(run.state(), run.last, run.window);
}

/// A full comparison makes up for the log that `follow` could not apply, except for rows that came and went in it.
void settle_unapplied_log(TableRun& run) {
    Checkpoint& checkpoint = run.state().checkpoint;
    if (run.result().mode != Mode::Full) return;
    const std::optional<UnappliedLog> unapplied = std::exchange(checkpoint.unapplied, std::nullopt);
    if (!unapplied || !is_gap(*unapplied, run.state(), run.result().counts.gone)) return;

    Gap gap = gap_of(*unapplied, run.clock.now);
    if (const auto& purged = run.commit.gap) {
        gap.start = std::min(gap.start, purged->start);
        gap.end = std::max(gap.end, purged->end);
    }
    const std::vector<Gap> recorded = run.transaction.history().gaps();
    if (const Gap* continued = gap_continued_by(gap, recorded)) {
        gap.start = continued->start;
        gap.end = std::max(gap.end, continued->end);
    } else if (!run.commit.gap) {
        const Zone& zone = run.context.zone;
        run.result().warnings.push_back(
            {WarningCode::Gap, msg::gap_in_log(to_the_second(gap.start, zone), to_the_second(gap.end, zone))});
    }
    run.commit.gap = gap;
}

/// A run that changes a table makes its log position untrue, unless the snapshot has a position of its own.
void set_log_position(TableRun& run, std::optional<LogCheckpoint> position) {
    const std::optional<TableState>& last = run.last;
    TableState& state = run.state();
    const bool has_changed = !last || state.seq != last->seq || state.layout != last->layout ||
                             run.spec != last->spec || run.source_address != last->checkpoint.source;
    if (position) position->key_is_unenforced = run.roles.key_is_unenforced;
    if (position || has_changed) state.checkpoint.log = std::move(position);
}

/// Only `history` needs them, so they are read once a day and when the columns change, and never fail a run.
void read_foreign_keys(TableRun& run, Source& source) {
    TableState& state = run.state();
    const bool is_current = !run.commit.schema_changes && state.foreign_keys_read_at > run.clock.now - one_day;
    if (is_current || state.checkpoint.loading) return;
    try {
        state.foreign_keys = source.foreign_keys(run.spec.name);
        state.foreign_keys_read_at = run.clock.now;
    } catch (const Error&) {
        // The next run asks again.
    }
}

TableResult commit_run(TableRun& run, SteadyTime started) {
    TableState& state = run.state();
    run.warn(run.transaction.warnings());

    run.result().seconds += seconds_since(started);
    TableResult outcome = run.result();
    if (state.checkpoint.loading) {
        run.commit.result.reset();
    } else {
        run.context.report({run.spec.name, outcome.mode == Mode::First ? Activity::Indexing : Activity::Committing});
    }
    if (run.options.effect == Effect::Write) run.transaction.commit(run.commit);
    return outcome;
}

enum class Step {
    Done,
    NextPage,      ///< a first load has more pages to go
    CheckDataAge,  ///< nothing was written, and the table can be judged once the DataAgeCheck has run
};

/// This is a table's sync, from lock to commit. It adds to `so_far` only once it has committed.
Step sync_once(Source& source, Warehouse& warehouse, const TableSpec& spec, const TableOptions& options,
               const JobContext& context, TableResult& so_far) {
    const SteadyTime started = host_clock().now();

    // The lock comes before the snapshot, so that no run can write an older state over a newer one.
    const std::unique_ptr<TableTransaction> transaction = warehouse.begin(spec.name, options.lock_wait);
    auto [snapshot, log_position, unapplied] = options.open
                                                   ? options.open(transaction->state())
                                                   : PositionedSnapshot{open_under_policy(source, spec, context.zone)};

    TableRun run{options, context, *transaction, transaction->state(), *snapshot, source.address()};
    run.commit.result = so_far;
    read_clock(run, warehouse);
    plan(run, spec, warehouse.name_rules());
    if (is_left_to_follower(run, warehouse)) {
        so_far.mode = Mode::Follow;
        return Step::Done;
    }

    check_policy(run);
    const ServerVerdict verdict = judge_source(run, source);
    const auto data_age = options.data_age_check->result_for(run.clock.replication);
    if (needs_data_check(verdict) && !data_age) return Step::CheckDataAge;
    const bool is_restored = is_behind(verdict, data_age ? data_age->tables : 0);
    if (is_restored && !options.accepts_any_source()) {
        so_far = hold_back(run, source_is_behind(run, data_age ? data_age->evidence : std::nullopt));
        return Step::Done;
    }
    if (run.last && options.accepts_any_source())
        run.commit.archive_log_entry = {ArchiveOperation::AcceptSource, run.clock.now};

    apply_schema(run);
    ChangeWriter writer = run.change_writer();
    writer.events().begin(run.last);
    if (is_first_load(run)) {
        load_first(run, writer, warehouse.largest_transaction());
    } else {
        if (unapplied) add_unapplied(run.state().checkpoint, *unapplied);
        catch_up(run, writer);
    }
    writer.events().finish();
    warn_of_sensitive_columns(run);
    warn_of_empty_filter(run);
    record_incidents(run, writer, is_restored);
    record_data_age(run, writer);
    if (const auto fault = cursor_fault(run.state(), run.spec, run.roles); fault && !run.state().checkpoint.loading)
        run.result().warnings.push_back({WarningCode::NoCursor, *fault});

    // The source's DDL waits for the snapshot, and should not wait for our indexes and commit too.
    snapshot.reset();
    read_foreign_keys(run, source);
    if (run.last && !run.last->layout.is_history() && run.state().layout.is_history() &&
        options.effect == Effect::Write)
        run.warn(recover_rows_from_zipper(*transaction, run.state(), context));
    if (run.commit.schema_changes || !run.evolution.split_columns.empty())
        run.state().seq = std::max(run.state().seq, (run.last ? run.last->seq : 0) + 1);
    settle_unapplied_log(run);
    set_log_position(run, std::move(log_position));
    so_far = commit_run(run, started);
    return run.state().checkpoint.loading ? Step::NextPage : Step::Done;
}

}  // namespace

TableResult sync_table(Source& source, Warehouse& warehouse, const TableSpec& spec, const TableOptions& options,
                       const JobContext& context, const RetryPauses& pauses, std::vector<Warning> warnings) {
    DataAgeCheck own_check;
    TableOptions with_check = options;
    if (with_check.data_age_check == nullptr) with_check.data_age_check = &own_check;

    TableResult result{.table = spec.name, .warnings = std::move(warnings)};
    const auto attempt = [&](const Error* previous) {
        JobContext attempt_context = context;
        if (previous != nullptr) {
            result.warnings.push_back({WarningCode::Retried, msg::retried(previous->message())});
            // The failure may have been in the second read of a large table, so a retry spools all rows instead.
            attempt_context.budget.spool_disk_bytes = UINT64_MAX;
        }
        const Step step = sync_once(source, warehouse, spec, with_check, attempt_context, result);
        if (step != Step::CheckDataAge) return step;
        with_check.data_age_check->run(source, warehouse, context.zone);
        const Step next = sync_once(source, warehouse, spec, with_check, attempt_context, result);
        if (next == Step::CheckDataAge) throw Error(Fault::Transient, msg::server_keeps_changing());
        return next;
    };
    while (with_retries(pauses, attempt) == Step::NextPage) {
    }
    return result;
}

void record_failed_run(Warehouse& warehouse, const TableResult& result, Instant time) {
    try {
        warehouse.record_failure(result, time);
        if (result.error.value().fault() != Fault::Absent) return;
        const auto transaction = warehouse.begin(result.table, std::chrono::seconds(10));
        if (!transaction->state() || transaction->state()->topic.table_dropped) return;
        Commit commit{.state = *transaction->state()};
        commit.state.checkpoint.require_comparison();
        EventWriter(*transaction, commit.state, time, Effect::Write).table_dropped();
        transaction->commit(commit);
    } catch (const Error&) {
        // The next run will try again.
    }
}

}  // namespace gmsync
