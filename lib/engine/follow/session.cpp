#include "engine/follow/session.hpp"

#include "engine/common/table_guard.hpp"
#include "engine/sync/source_checks.hpp"
#include "messages/common.hpp"
#include "messages/follow.hpp"
#include "messages/storage_policy.hpp"
#include "messages/trust.hpp"
#include "policy/source_trust.hpp"

namespace gmsync {
namespace {

using namespace std::chrono_literals;

/// A commit costs far more than a row, so changes gather for this long. In a backlog they gather longer, on disk.
constexpr auto gathering_time = 40ms;
constexpr auto backlog_gathering_time = 2s;
/// Changes also gather during a commit, and this is the time to read those.
constexpr auto least_reading_time = 5ms;
constexpr std::size_t most_gathered_bytes = std::size_t{128} << 20U;
constexpr auto heartbeat_period = 5s;
/// In a long backlog the quiet tables still commit this often, which keeps a cron job from taking them over.
constexpr auto longest_heartbeat = 60s;
/// InnoDB may be set to flush its commits only once a second, which no session can override.
constexpr auto warehouse_flush_time = 2s;

}  // namespace

FollowSession::FollowSession(const FollowContext& context, std::span<FollowedTable> tables)
    : context_(context),
      ports_(context.ports),
      log_(ports_.log),
      clock_(ports_.clock),
      tables_(tables),
      source_clock_(Instant(), clock_) {}

void FollowSession::run() {
    // A logged update becomes a row and two versions, each of which the warehouse logs in turn.
    const std::optional<std::int64_t> limit = context_.warehouse.largest_transaction();
    gathering_bytes_ = std::min<std::size_t>(most_gathered_bytes, limit.value_or(INT64_MAX) / 4);
    while (!ports_.should_stop() && !needs_new_stream_) {
        const std::optional<LogEntry> entry = next_entry();
        if (entry) std::visit([&](const auto& received) { receive(received); }, *entry);
        if (is_in_transaction_ || needs_new_stream_) continue;

        run_waiting_comparisons();
        if (!pending_ && !needs_new_stream_) between_transactions(!entry);
    }
    commit_queued_rows();
}

/// Every change of a table's phase goes through here.
FollowAction FollowSession::tell(FollowedTable& table, const FollowEvent& event) {
    const Transition transition = next(table.status, event, clock_.now());
    table.status = transition.status;
    if (transition.action == FollowAction::Watch) stream_->watch(&table - tables_.data(), table.start_watching());
    return transition.action;
}

std::optional<LogEntry> FollowSession::next_entry() {
    try {
        return stream_->next(queued_bytes_ > 0 || !is_announced_ ? 10ms : 200ms);
    } catch (const Error& error) {
        if (error.fault() != Fault::Absent) throw;
        // A new stream from the same positions would fail at the same point, so these tables have to give theirs up.
        for (FollowedTable& table : tables_) {
            if (!table.status.takes_rows()) continue;
            table.unreadable_log = error;
            needs_new_stream_ = true;
        }
        if (!needs_new_stream_) throw;
        return std::nullopt;
    }
}

void FollowSession::receive(const LoggedRows& rows) {
    is_in_transaction_ = true;
    FollowedTable& table = tables_[rows.table];
    if (!table.status.takes_rows() && !table.is_overtaken()) return;
    // A client can set its session's clock, and a date in the future would hold back every later version.
    table.enqueue(rows, std::min(rows.committed_at, source_clock_.now()));
    queued_bytes_ += rows.rows.bytes();
}

void FollowSession::receive(const LogCommit& commit) {
    is_in_transaction_ = false;
    for (const LogNotice& notice : commit.notices) {
        FollowedTable& table = tables_[notice.table];
        const FollowEvent event =
            notice.kind == LogNotice::Kind::Altered ? FollowEvent(happened::Ddl()) : happened::ChangesHidden();
        if (tell(table, event) == FollowAction::CompareAtOnce && std::ranges::count(altered_, &table) == 0)
            altered_.push_back(&table);
    }
    for (FollowedTable& table : tables_) {
        // A commit here is at the position before this transaction, and so drops the transaction's rows.
        const bool has_void_rows = commit.voids_rows && table.queue.has_uncommitted();
        const bool is_altered = !commit.notices.empty() && std::ranges::count(altered_, &table) > 0;
        if (has_void_rows || is_altered) this->commit(table);
        if (!commit.voids_rows) table.queue.commit();
        if (table.is_overtaken()) table.drop_queued_rows(commit.position);
    }
    // These are counted only now, as a new session would go back to the commits above and count them again.
    for (const LogNotice& notice : commit.notices) tables_[notice.table].note(notice);
    reached_.position = commit.position;
    reached_.time = std::max(reached_.time, std::min(commit.time, source_clock_.now()));
    start_streaming_reached_tables();
}

void FollowSession::start_streaming_reached_tables() {
    for (FollowedTable& table : tables_) {
        if (table.status.phase == Phase::AwaitingPosition && log_.covers(reached_.position, *table.position()))
            tell(table, happened::PositionReached());
    }
}

void FollowSession::between_transactions(bool is_idle) {
    const SteadyTime now = clock_.now();
    const bool is_current = is_idle || source_clock_.now() - reached_.time < 2s;
    const SteadyTime commit_at = is_current
                                     ? std::max(commit_began_ + gathering_time, commit_ended_ + least_reading_time)
                                     : commit_ended_ + backlog_gathering_time;
    const bool has_gathered = queued_bytes_ > 0 && now >= commit_at;
    if (has_gathered || queued_bytes_ >= gathering_bytes_) commit_queued_rows();

    // A table that has backed off needs the stream to go back to its position.
    const auto is_ready_to_retry = [&](const FollowedTable& table) { return table.status.is_ready_to_retry(now); };
    if (is_current && std::ranges::any_of(tables_, is_ready_to_retry)) needs_new_stream_ = true;

    heartbeat();
    if (release_ && now >= release_->due) stream_->release(std::exchange(release_, std::nullopt)->position);
    if (log_.publication() != nullptr && now >= next_coverage_check_) check_coverage();

    if (FollowedTable* due = next_to_compare(is_current)) {
        commit_queued_rows();
        commit(*due);
        start_comparison(*due, due->status.takes_rows() ? std::optional(reached_.position) : std::nullopt);
    } else if (!std::exchange(is_announced_, true)) {
        ports_.on_following(
            std::ranges::count_if(tables_, [](const FollowedTable& table) { return table.position() != nullptr; }));
    }
}

void FollowSession::commit(FollowedTable& table) {
    if (!table.status.takes_rows()) return;
    isolate_failure(table, [&] {
        const bool has_rows = table.queue.has_committed();
        table.commit(reached_, source_clock_.now());
        tell(table, happened::Committed{has_rows});
        if (has_rows) table.total.recover();
        if (table.position() == nullptr) tell(table, happened::PositionLost());
    });
}

void FollowSession::commit_queued_rows() {
    commit_began_ = clock_.now();
    for (FollowedTable& table : tables_) {
        if (table.queue.has_committed()) commit(table);
    }
    queued_bytes_ = 0;
    commit_ended_ = clock_.now();
}

/// Returns the time that the source's data has reached, which on a replica is earlier than its clock.
LogMoment FollowSession::read_source_clock() {
    std::vector<Warning> warnings;
    const SourceClock clock = allowing_for_promotion(
        trusted_clock(context_.source.clock(), context_.warehouse, context_.request.options.force, warnings), server_);
    server_ = clock.replication;
    if (!warnings.empty() && !std::exchange(has_warned_of_clock_, true)) ports_.on_warning(warnings.front().message);
    source_clock_ = RunningClock(clock.now, clock_);

    // A stalled replica does not say how far it got, but the commits in its log do.
    const Instant as_of = data_as_of(clock, nullptr, reached_.time);
    const auto behind = replica_warning(clock, as_of, std::nullopt, context_.job.zone);
    if (behind && !has_warned_of_lag_)
        ports_.on_warning(as_of == Instant() ? msg::replica_not_applying().with_advice(msg::restart_replication())
                                             : behind->message);
    has_warned_of_lag_ = behind.has_value();
    return {.time = as_of, .replication = clock.replication};
}

/// Moves every table's position and lag on, also while the source is quiet.
void FollowSession::heartbeat() {
    const bool is_reached = heartbeat_ && log_.covers(reached_.position, heartbeat_->position);
    if (is_reached || (heartbeat_ && source_clock_.age() >= longest_heartbeat)) {
        if (is_reached) {
            reached_.time = std::max(reached_.time, heartbeat_->time);
            reached_.replication = heartbeat_->replication;
        }
        heartbeat_.reset();
        for (FollowedTable& table : tables_) {
            // If the warehouse connection was made anew, it has lost its advisory locks.
            lock(table);
            commit(table);
        }
        report_health();
        plan_release();
        look_for_new_tables();
    } else if (!heartbeat_ && source_clock_.age() >= heartbeat_period) {
        heartbeat_ = read_source_clock();
        heartbeat_->position = log_.position();
    }
}

void FollowSession::report_health() const {
    std::vector<TableResult> totals;
    for (const FollowedTable& table : tables_) {
        if (table.total.error || table.status.phase == Phase::Streaming) totals.push_back(table.total);
    }
    ports_.on_heartbeat(totals);
}

void FollowSession::plan_release() {
    LogPosition oldest = reached_.position;
    for (const FollowedTable& table : tables_) {
        const LogPosition* position = table.position();
        if (position != nullptr && table.status.holds_log(clock_.now()) && log_.covers(oldest, *position))
            oldest = *position;
    }
    if (!release_) release_ = PendingRelease{oldest, clock_.now() + warehouse_flush_time};
}

/// A log that carries only published tables shows no DDL, so the catalog is polled, for at most 2% of the time.
void FollowSession::check_coverage() {
    const SteadyTime started = clock_.now();
    std::vector<std::string> names;
    for (const FollowedTable& table : tables_) names.push_back(table.name());
    const std::vector<LogCoverage> found = log_.publication()->coverage(names);
    for (FollowedTable& table : tables_) {
        LogCoverage coverage = found.at(&table - tables_.data());
        if (table.is_view()) coverage.advice = msg::view_not_in_log();
        if (coverage.advice) table.warn_once(msg::table_not_in_log(table.name(), *coverage.advice));
        if (coverage.harm) table.warn_once(msg::about_table(table.name(), *coverage.harm));
        if (table.coverage().definition.empty() && !coverage.definition.empty()) tell(table, happened::Appeared());
        table.set_coverage(coverage);
        if (table.is_redefined()) tell(table, happened::ChangesHidden());
    }
    next_coverage_check_ = clock_.now() + std::max<Duration>(1s, 50 * (clock_.now() - started));
}

/// An outage ends the session. Any other failure stops only this table.
void FollowSession::isolate_failure(FollowedTable& table, const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        if (may_pass(error)) throw;
        fail(table, error);
    } catch (const Stopped&) {
        throw;
    } catch (const std::exception& surprise) {
        fail(table, unforeseen(surprise));
    }
}

void FollowSession::fail(FollowedTable& table, const Error& error) {
    const FollowAction action = tell(table, happened::Failed{error.fault(), table.is_archived()});
    const bool is_absent = table.status.phase == Phase::Absent;
    if (is_absent) table.forget_position();

    // If the stream went back for this table's sake, the others need not wait for it to get to their positions.
    const auto is_waiting = [](const FollowedTable& other) { return other.status.phase == Phase::AwaitingPosition; };
    if (!is_absent && std::ranges::any_of(tables_, is_waiting)) needs_new_stream_ = true;

    if (action != FollowAction::ReportFailure) return;
    TableResult result{.table = table.name()};
    result.fail(is_absent ? absent_from_source(table.name(), Fault::Absent) : error);
    table.total.fail(*result.error);
    if (error.fault() != Fault::Locked) record_failed_run(context_.warehouse, result, source_clock_.now());
    ports_.on_result(result);
}

}  // namespace gmsync
