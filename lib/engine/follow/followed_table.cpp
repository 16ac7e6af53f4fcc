#include "engine/follow/followed_table.hpp"

#include "engine/common/policy_snapshot.hpp"
#include "engine/common/source_probes.hpp"
#include "engine/follow/log_applier.hpp"
#include "engine/sync/table_sync.hpp"
#include "engine/write/change_writer.hpp"
#include "messages/common.hpp"
#include "messages/follow.hpp"
#include "policy/incidents.hpp"
#include "policy/privacy/column_policy.hpp"
#include "policy/read_plan.hpp"
#include "policy/unapplied_log.hpp"

namespace gmsync {

using namespace std::chrono_literals;

FollowedTable::FollowedTable(const FollowContext& context, const ChosenTable& chosen)
    : status{.phase = chosen.in_source ? Phase::NeedsSnapshot : Phase::Absent},
      total{.table = chosen.spec.name, .mode = Mode::Follow},
      context_(context),
      spec_(chosen.spec),
      is_archived_(chosen.in_warehouse) {}

void FollowedTable::start_session(TableSpec spec, const TableState* state) {
    spec_ = std::move(spec);
    queue = {};
    coverage_ = {};
    recorded_at_ = {};
    // A changed descriptor voids the position, since what it now excludes must not be read even once more.
    const bool is_usable = state != nullptr && state->spec == spec_ &&
                           state->checkpoint.source == context_.source.address() &&
                           has_its_mask_key(*state, spec_.mask_key.value);
    const bool had_position = position() != nullptr || is_overtaken();
    counted_to_.reset();
    if (state != nullptr && state->checkpoint.log) {
        // The new stream tells again of all that follows the stored position.
        unapplied_.reset();
        if (!is_usable) {
            if (state->spec != spec_) warn_once(msg::position_lost(name(), msg::descriptor_changed()));
            unapplied_.emplace(unapplied_from(*state)).is_polled = true;
        }
    } else if (state != nullptr && had_position) {
        warn_once(msg::position_lost(name(), msg::written_by_another_run()));
        unapplied().is_unreadable = true;
    }
    state_ = is_usable ? std::optional(*state) : std::nullopt;
}

void FollowedTable::warn_once(const Message& warning) {
    if (std::ranges::count(warnings_given_, warning) == 0)
        context_.ports.on_warning(warnings_given_.emplace_back(warning));
}

UnappliedLog& FollowedTable::unapplied() {
    return unapplied_ ? *unapplied_ : unapplied_.emplace(unapplied_from(state_.value()));
}

void FollowedTable::note(const LogNotice& notice) {
    if (!status.takes_rows() && !is_overtaken()) return;
    if (notice.kind == LogNotice::Kind::Hidden || notice.advice)
        warn_once(msg::log_hides_changes(name(), notice.advice.value_or(msg::log_lacks_rows())));
    count_notice(unapplied(), policy_ ? policy_->apply(notice) : notice);
}

void FollowedTable::drop_queued_rows(const LogPosition& reached) {
    queue.drain(BatchLimit(), [&](const RowBatch& /*rows*/, std::span<const LoggedImage> images) {
        unapplied().inserted_rows += std::ranges::count(images, LoggedImage::Role::Inserted, &LoggedImage::role);
    });
    counted_to_ = reached;
}

const LogPosition* FollowedTable::position() const {
    return state_ && state_->checkpoint.log ? &state_->checkpoint.log->position : nullptr;
}

WatchedTable FollowedTable::start_watching() {
    WatchedTable watched = watched_columns_of(state_.value());
    TableSpec applied = state_->spec;
    applied.mask_key = spec_.mask_key;
    policy_ = policy_for_log(watched, applied, context_.job.zone);
    return watched;
}

void FollowedTable::enqueue(const LoggedRows& rows, Instant committed_at) {
    policy_.value().apply(rows, [&](const LoggedRows& allowed) { queue.add(allowed, committed_at); });
}

bool FollowedTable::has_other_policy(const TableSpec& spec) const {
    const auto policy_of = [](const TableSpec& of) {
        return std::tie(of.exclude, of.keep, of.columns, of.mask, of.only);
    };
    return policy_of(spec) != policy_of(spec_);
}

bool FollowedTable::is_redefined() const {
    return position() != nullptr && state_->checkpoint.log->definition != coverage_.definition;
}

bool FollowedTable::is_routine_comparison_due(Instant now) const {
    if (position() == nullptr) return false;
    const Checkpoint& last = state_->checkpoint;
    return is_comparison_due_while_following(last, spec_, !coverage_.advice, now) ||
           (last.log->needs_recheck && now - *last.compared_at >= recheck_delay(comparison_took_));
}

/// Where each table has a lock of its own, the others should not wait long for one that is busy.
Duration FollowedTable::lock_wait() const {
    const Duration wait = context_.request.options.lock_wait;
    return context_.warehouse.allows_parallel_writes() ? std::min<Duration>(wait, 1s) : wait;
}

bool FollowedTable::is_unchanged(const std::optional<TableState>& stored) const {
    return position() != nullptr && stored && stored->checkpoint.log && stored->checkpoint.log->position == *position();
}

std::optional<WallTime> FollowedTable::floor_of_source(const TableState& state) const {
    try {
        const auto snapshot = context_.source.open(name());
        const SourceColumn* age = snapshot->schema().find(state.layout.columns[state.layout.age.value()].source_name);
        if (age == nullptr || !age->type.can_stamp()) return std::nullopt;
        return probe_floor(*snapshot, *age, state.live_rows, context_.job.zone);
    } catch (const Error& error) {
        // The log may show changes to a table that has been dropped since.
        if (!is_unreadable_table(error)) throw;
        return std::nullopt;
    }
}

void FollowedTable::commit(const LogMoment& reached, Instant now) {
    LogQueue waiting = std::exchange(queue, {});
    const auto transaction = context_.warehouse.begin(name(), lock_wait());
    if (const std::optional<TableState>& stored = transaction->state(); !is_unchanged(stored)) {
        // Only `follow` sets a position, so this is an earlier one. A new session goes back to it, if the log still
        // can.
        if (!stored || stored->checkpoint.log) throw Error(Fault::Transient, msg::warehouse_went_back(name()));
        warn_once(msg::position_lost(name(), msg::written_by_another_run()));
        // The count has to begin while state_ is still there to date it.
        unapplied();
        queue = std::move(waiting);
        drop_queued_rows(reached.position);
        return forget_position();
    }

    const Zone& zone = context_.job.zone;
    Commit commit{.state = *transaction->state()};
    TableState& state = commit.state;
    Checkpoint& checkpoint = state.checkpoint;
    const RunWindow window = run_window(&checkpoint, zone.wall(reached.time), std::nullopt);
    const RowId last_row_id = state.last_row_id;
    RowCounts written;
    std::int64_t logged_inserts = 0;
    std::int64_t logged_deletes = 0;
    ChangeWriter writer(*transaction, state, written, std::nullopt, zone, window, reached.time, Effect::Write);
    LogApplier applier(*transaction, writer, state, zone, [&] { return floor_of_source(state); });
    applier.apply(waiting, [&](const RowBatch& /*rows*/, std::span<const LoggedImage> images) {
        written.read +=
            std::ssize(images) - std::ranges::count(images, LoggedImage::Role::BeforeUpdate, &LoggedImage::role);
        logged_inserts += std::ranges::count(images, LoggedImage::Role::Inserted, &LoggedImage::role);
        logged_deletes += std::ranges::count(images, LoggedImage::Role::Deleted, &LoggedImage::role);
        context_.job.report({name(), Activity::Applying, written.read});
    });

    if (applier.has_missed_changes()) note_missed_changes(applier, logged_deletes > written.gone, checkpoint);
    if (coverage_.advice) unapplied().is_polled = true;
    if (unapplied_) add_unapplied(checkpoint, *std::exchange(unapplied_, std::nullopt));
    if (checkpoint.unapplied)
        checkpoint.unapplied->last_row_id += std::min(logged_inserts, state.last_row_id - last_row_id);

    checkpoint.log->position = reached.position;
    checkpoint.log->needs_recheck = state_->checkpoint.log->needs_recheck;
    // While the log may be hiding rows the checkpoint's clock stays, so that the lag shows and cron takes over in time.
    const bool needs_comparison = status.phase == Phase::NeedsComparison;
    if (!needs_comparison && !coverage_.advice) {
        checkpoint.log->saved_at = now;
        const Instant as_of = std::max(checkpoint.data_as_of(), reached.time);
        checkpoint.clock.now = std::max(checkpoint.clock.now, reached.time);
        checkpoint.lagging_as_of = as_of < checkpoint.clock.now ? std::optional(as_of) : std::nullopt;
        checkpoint.proven_as_of.reset();
        if (reached.replication) checkpoint.clock.replication = *reached.replication;
    }
    checkpoint.latest_time = checkpoint.business_time = window.now;
    if (needs_comparison) checkpoint.compared_at.reset();
    for (const Incident& incident : writer.incidents()) report(state, incident, now);
    if (const auto purge = applier.early_purge(window.now)) {
        if (const auto cut = note_purge(state, *purge, now)) report(state, *cut, now);
    }
    record_run(commit, written, now);
    if (commit.result) commit.result->warnings = transaction->warnings();
    for (const Warning& warning : transaction->warnings())
        context_.ports.on_warning(msg::about_table(name(), warning.message));
    transaction->commit(commit);
    state_ = std::move(commit.state);
    total.counts += written;
}

void FollowedTable::note_missed_changes(const LogApplier& applier, bool has_deleted_unknown_row,
                                        Checkpoint& checkpoint) {
    const std::optional<Instant> compared_at = std::exchange(checkpoint.compared_at, std::nullopt);
    // The rows of such changes are in the archive, and the comparison will find what became of them.
    if (applier.lacked_key()) return warn_once(msg::log_lacks_key(name()));
    unapplied().has_deleted_unknown_row |= has_deleted_unknown_row;
    const bool is_explained = status.phase == Phase::NeedsComparison || coverage_.advice || !compared_at;
    if (is_explained) return;
    warn_once(msg::row_not_as_logged(name()));
    unapplied().is_polled = true;
    unapplied().since = *compared_at;
}

void FollowedTable::give_up_position() {
    const auto transaction = context_.warehouse.begin(name(), lock_wait());
    if (is_unchanged(transaction->state())) {
        Commit commit{.state = *transaction->state()};
        Checkpoint& checkpoint = commit.state.checkpoint;
        UnappliedLog lost = unapplied_from(commit.state);
        lost.is_unreadable = true;
        add_unapplied(checkpoint, lost);
        checkpoint.require_comparison();
        transaction->commit(commit);
    }
    forget_position();
}

/// An application may delete rows all day, so each kind of incident is told at most once a minute.
void FollowedTable::report(TableState& state, const Incident& incident, Instant now) {
    record_incident(state, incident);
    Instant& told_at = incident_told_at_[incident.kind];
    if (now - told_at < 1min) return;
    told_at = now;
    const Warning warning = warning_of(incident);
    context_.ports.on_warning(msg::about_table(name(), warning.message));
    context_.ports.on_incident(name(), warning);
}

/// A row of `_gm_runs` stands for a minute of changes, or for a quiet hour. None is written while a comparison is
/// overdue, since it would hide that comparison's failure from `status`.
void FollowedTable::record_run(Commit& commit, const RowCounts& counts, Instant now) {
    unrecorded_ += counts;
    if (now - recorded_at_ < (unrecorded_.read > 0 ? 1min : 60min) || !commit.state.checkpoint.compared_at) return;
    commit.result = {.table = name(), .mode = Mode::Follow, .counts = std::exchange(unrecorded_, {})};
    recorded_at_ = now;
}

TableResult FollowedTable::sync(TableOptions options) const {
    options.lock_wait = lock_wait();
    return sync_table(context_.source, context_.warehouse, spec_, options, context_.job, context_.request.retry_pauses);
}

void FollowedTable::prepare_comparison() {
    spec_ = current_spec(name(), context_.ports.descriptors(), context_.warehouse.tables());
    // A large first load goes in pages and so has no single log position. A change of masks needs each row under the
    // old ones too, which the undo log does not have. Either is done first, and the comparison after it.
    const std::optional<TableState> before = context_.warehouse.read(name())->state();
    const PageSizes pages = context_.job.budget.pages;
    if (before ? before->checkpoint.loading || column_with_other_masks(spec_, before->layout) != nullptr
               : context_.warehouse.largest_transaction() ||
                     context_.source.describe({&name(), 1}).front().estimated_rows > pages.page)
        context_.ports.on_result(sync(context_.request.options));
}

TableResult FollowedTable::compare(SnapshotOpener open) {
    TableOptions options = context_.request.options;
    options.full = true;
    options.open = std::move(open);
    const SteadyTime started = context_.ports.clock.now();
    TableResult result = sync(std::move(options));
    comparison_took_ = context_.ports.clock.now() - started;
    // A source that is behind the archive was not compared, so the stored position is no better than it was.
    if (!result.mode) {
        record_failed_run(context_.warehouse, result, host_now());
        if (state_ && state_->spec != spec_) {
            unapplied().is_polled = true;
            forget_position();
        }
        return result;
    }
    is_archived_ = true;
    unapplied_.reset();
    counted_to_.reset();
    state_ = context_.warehouse.read(name())->state();
    // A snapshot that agrees with what the log had made of the table has lacked nothing.
    const RowCounts& found = result.counts;
    if (status.phase == Phase::Streaming && found.inserted + found.updated + found.gone == 0 && position() != nullptr)
        state_->checkpoint.log->needs_recheck = false;
    recorded_at_ = state_.value().checkpoint.clock.now;
    return result;
}

std::optional<ExportedSnapshot> FollowedTable::export_snapshot(const KeepWaiting& keep_waiting) {
    prepare_comparison();
    // The definition is read before the snapshot, so that any DDL from now on calls for another comparison.
    Publication* publication = context_.ports.log.publication();
    const LogCoverage coverage = publication != nullptr ? publication->coverage({&name(), 1}).front() : LogCoverage();
    std::optional<ConsistentSnapshot> snapshot = context_.ports.log.snapshots()->export_snapshot(keep_waiting);
    return snapshot ? std::optional(ExportedSnapshot{std::move(*snapshot), coverage.definition}) : std::nullopt;
}

TableResult FollowedTable::compare_with(ExportedSnapshot exported) {
    return compare([&](const std::optional<TableState>& stored) {
        if (!exported.snapshot.open) throw Error(Fault::Transient, msg::snapshot_used_up(name()));
        const Instant now = context_.source.clock().now;
        std::unique_ptr<Snapshot> snapshot = std::exchange(exported.snapshot.open, nullptr)(name());
        if (!snapshot) throw NoSnapshotAtPosition();
        snapshot = under_policy(std::move(snapshot), spec_, context_.job.zone);
        // The snapshot is of no use if another run has written a later state meanwhile.
        const Instant then = snapshot->clock().now;
        if (stored && stored->checkpoint.clock.now > then && stored->checkpoint.clock.now < now &&
            !is_unchanged(stored))
            throw NoSnapshotAtPosition();
        LogCheckpoint checkpoint{exported.snapshot.position, snapshot->schema().columns, then, exported.definition};
        return PositionedSnapshot{std::move(snapshot), std::move(checkpoint), unapplied_};
    });
}

/// A snapshot has to show all that precedes its position, as only later changes are undone.
Visibility FollowedTable::await_visibility(const LogPosition& position, OnObstacle on_obstacle) const {
    const FollowPorts& ports = context_.ports;
    const SteadyTime deadline = ports.clock.now() + usual_wait_for_replica;
    while (true) {
        ports.clock.sleep(ports.log.settling_time());
        const Visibility visibility = ports.log.visibility(position);
        if (visibility != Visibility::NotYet) return visibility;
        if (on_obstacle == OnObstacle::GiveUp) throw NoSnapshotAtPosition();
        if (ports.clock.now() >= deadline || ports.should_stop()) return visibility;
    }
}

TableResult FollowedTable::compare_as_of(const std::optional<LogPosition>& from) {
    prepare_comparison();
    return compare([&](const std::optional<TableState>& stored) {
        const bool can_go_back = from && (!stored || is_unchanged(stored));
        const bool can_go_on = can_go_back && position() != nullptr && *position() == *from;
        ChangeLog& log = context_.ports.log;
        const AsOfRequest request{can_go_back ? *from : log.position(),
                                  can_go_on ? OnObstacle::GiveUp : OnObstacle::Skip, counted_to_};
        const Visibility visibility = await_visibility(request.wanted, request.on_obstacle);
        UnappliedLog unapplied = unapplied_.value_or(stored ? unapplied_from(*stored) : UnappliedLog());
        OpenedAsOf opened = open_as_of(context_.source, log, spec_, request, unapplied, context_.job);
        if (opened.why_skipped && stored) warn_once(msg::position_lost(name(), *opened.why_skipped));
        opened.position.needs_recheck = visibility != Visibility::Shown || opened.why_skipped;
        return PositionedSnapshot{std::move(opened.snapshot), std::move(opened.position), unapplied};
    });
}

}  // namespace gmsync
