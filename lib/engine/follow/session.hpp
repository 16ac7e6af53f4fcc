#pragma once

#include <deque>

#include "engine/follow/followed_table.hpp"

namespace gmsync {

/// This interrupts a long step when `follow` is told to stop. The step's transaction is rolled back.
struct Stopped : std::exception {};

/// Follows the tables over one stream of the log. It tells each table's state machine (policy/follow_phases.hpp) what
/// happens, and does what that answers. All that it holds can be had again from the warehouse and the log, so after
/// an outage, or to retry a table, it is simply replaced.
class FollowSession {
public:
    FollowSession(const FollowContext& context, std::span<FollowedTable> tables);

    /// Locks the tables, and opens the stream at the oldest of their positions.
    void start();
    /// Returns when it is told to stop, or when a new session would start at a better position.
    void run();
    [[nodiscard]] bool has_followed() const { return is_announced_; }
    /// Returns the tables that the selection has gained since this session began, which the next one has to follow too.
    [[nodiscard]] std::span<const ChosenTable> new_tables() const { return new_tables_; }

private:
    /// Holds a comparison that waits until the stream has reached the position of its snapshot.
    struct PendingComparison {
        FollowedTable* table;
        ExportedSnapshot exported;
        SteadyTime started;
    };

    /// The log is released up to a position once the commits that reached it have had time to become durable.
    struct PendingRelease {
        LogPosition position;
        SteadyTime due;
    };

    // session.cpp reads the stream and commits its rows.
    FollowAction tell(FollowedTable& table, const FollowEvent& event);
    std::optional<LogEntry> next_entry();
    void receive(const LoggedRows& rows);
    void receive(const LogCommit& commit);
    void start_streaming_reached_tables();
    void between_transactions(bool is_idle);
    void commit(FollowedTable& table);
    void commit_queued_rows();
    LogMoment read_source_clock();
    void heartbeat();
    void report_health() const;
    void plan_release();
    void check_coverage();
    void isolate_failure(FollowedTable& table, const std::function<void()>& work);
    void fail(FollowedTable& table, const Error& error);

    // session_start.cpp prepares the stream.
    [[nodiscard]] Inventory remake_missing_objects() const;
    void lock(const FollowedTable& table) const;
    void create_slot() const;
    LogPosition oldest_readable_position();
    void look_for_new_policies(const Descriptors& descriptors);
    void look_for_new_tables();

    // session_comparisons.cpp runs the full comparisons.
    FollowedTable* next_to_compare(bool is_stream_current);
    void run_waiting_comparisons();
    void start_comparison(FollowedTable& table, const std::optional<LogPosition>& as_of);
    std::optional<ExportedSnapshot> export_snapshot(FollowedTable& table);
    void finish_pending_comparison();
    void compare(FollowedTable& table, SteadyTime started, const std::function<TableResult()>& comparison);

    const FollowContext& context_;
    const FollowPorts& ports_;
    ChangeLog& log_;
    Clock& clock_;
    std::span<FollowedTable> tables_;

    std::unique_ptr<LogStream> stream_;
    LogMoment reached_;  ///< the end of the last whole transaction that the stream gave
    bool is_in_transaction_ = false;
    RunningClock source_clock_;
    /// This is the log's end at a known time. Once the stream has reached it, quiet tables are current as of then too.
    std::optional<LogMoment> heartbeat_;

    std::size_t queued_bytes_ = 0;
    std::size_t gathering_bytes_ = 0;
    SteadyTime commit_began_;
    SteadyTime commit_ended_;
    SteadyTime next_coverage_check_;

    std::deque<FollowedTable*> altered_;  ///< DDL has touched these, and they are compared before anything else
    std::optional<PendingComparison> pending_;
    SnapshotWait snapshot_wait_;

    std::optional<PendingRelease> release_;

    std::vector<std::string> source_tables_;  ///< this and `descriptors_` are from the last look_for_new_tables()
    Descriptors descriptors_;
    std::vector<ChosenTable> new_tables_;

    ReplicationState server_;  ///< as it was when its clock was last read
    bool has_warned_of_clock_ = false;
    bool has_warned_of_lag_ = false;
    bool is_announced_ = false;
    bool needs_new_stream_ = false;
};

}  // namespace gmsync
