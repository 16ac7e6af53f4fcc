#pragma once

#include <set>

#include "engine/clocks.hpp"
#include "engine/followed_table.hpp"

namespace gmsync {

/// Ends a long step from within; its transaction is undone, and the next start takes it up again.
struct Stopped : std::exception {};

/// What is known of a table from one session to the next.
struct FollowRecord {
    ChosenTable chosen;
    TableResult total;
    Ticker::time_point resting_until;  ///< after a failure
    Duration rest{0};
    std::optional<Ticker::time_point> failing_since;
    /// Why the log could not be read on from its place, although it could be opened there.
    std::optional<Error> dead_end;

    void recover() {
        rest = {};
        failing_since.reset();
        total.status = RunStatus::Ok;
        total.error.reset();
    }
};

/// Follows over one connection to the log. All that it holds in memory can be had again from the warehouse, so after
/// an outage it is simply replaced.
class FollowSession {
public:
    FollowSession(const FollowScene& scene, std::span<FollowRecord> records);

    /// Returns when it is told to stop, or when a new session would begin at a better place in the log.
    void run();
    [[nodiscard]] bool has_followed() const { return is_announced_; }

private:
    struct Member {
        FollowRecord& record;
        FollowedTable table;
        bool is_resting = false;
        bool is_joined = false;  ///< the stream has reached its position
        Ticker::time_point next_comparison;
        LogCoverage coverage;
    };

    void await_claim(const std::string& table) const;
    void hold_log() const;
    void open_stream();
    /// Whether there was an entry.
    bool take_next();
    std::optional<LogEntry> next_entry();
    void take(const LoggedRows& rows);
    void take(const LogCommit& commit);
    void join_tables();
    void between_transactions(bool is_idle);
    void commit(Member& member);
    void commit_waiting_rows();
    void release_log();
    void check_coverage();
    std::optional<Pin> pin(Member& member);
    void compare(Member& member, const std::optional<LogPosition>& from);
    void guarded(Member& member, const std::function<void()>& work);

    const FollowScene& scene_;
    ChangeLog& log_;
    std::vector<Member> members_;
    std::unique_ptr<LogStream> stream_;
    LogMoment reached_;
    bool is_in_transaction_ = false;
    std::size_t waiting_bytes_ = 0;
    Ticker::time_point committed_at_;
    /// The log's end at a known time. Once the stream has got there, every table is whole as of then.
    std::optional<LogMoment> probe_;
    RunningClock clock_;
    Ticker::time_point next_coverage_check_;
    /// A snapshot can be pinned only once the source's open transactions have ended, and meanwhile all tables wait.
    Duration pin_patience_;
    Ticker::time_point next_pin_;
    std::set<std::string> advice_given_;
    bool is_announced_ = false;
    bool is_outdated_ = false;
};

}  // namespace gmsync
