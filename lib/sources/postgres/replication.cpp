#include "sources/postgres/replication.hpp"

#include <fmt/core.h>

#include <thread>

#include "db/quoting.hpp"
#include "model/text.hpp"
#include "sources/postgres/session.hpp"
#include "sources/postgres/wal_position.hpp"

namespace gmsync::postgres {
namespace {

// pg_stat_wal_receiver shows any account that there is a receiver, though nothing else of it.
constexpr std::string_view wal_query = R"(pg_is_in_recovery(), (SELECT system_identifier FROM pg_control_system()),
    pg_postmaster_start_time() AT TIME ZONE 'UTC',
    CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_flush_lsn() END,
    CASE WHEN NOT pg_is_in_recovery() THEN left(pg_walfile_name(pg_current_wal_flush_lsn()), 8) END,
    pg_last_wal_receive_lsn(), pg_last_xact_replay_timestamp() AT TIME ZONE 'UTC',
    CASE WHEN pg_is_in_recovery() THEN NOT pg_is_wal_replay_paused() AND EXISTS (SELECT FROM pg_stat_wal_receiver) END)";

enum WalColumn : std::size_t {
    InRecovery = 2,
    System,
    StartedAt,
    CurrentLsn,
    Timeline,
    ReceivedLsn,
    ReplayedAt,
    IsStreaming
};

TextRow ask_clock(Connection& connection, bool with_wal) {
    return connection
        .ask(fmt::format("SET LOCAL TimeZone = {}; SELECT statement_timestamp() AT TIME ZONE 'UTC', extract(timezone "
                         "FROM statement_timestamp())::int{}{}; SET LOCAL TimeZone = 'UTC'",
                         quote_text(connection.server_zone()), with_wal ? ", " : "", with_wal ? wal_query : ""))
        .at(0)
        .at(0);
}

/// A standby that has replayed all that it received is current, however long its primary has been idle.
bool has_replayed(Connection& connection, const TextRow& row) {
    const auto received = parse_lsn(row[ReceivedLsn].value_or(""));
    if (parse_lsn(row[CurrentLsn].value_or("")) >= received) return true;
    // Replay is always a moment behind the receiver, which is no lag.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return parse_lsn(connection.ask("SELECT pg_last_wal_replay_lsn()").at(0).at(0).at(0).value_or("")) >= received;
}

/// A position is `LSN`, followed on a primary by ` timeline N`, and by ` of system N`.
struct LsnPosition {
    explicit LsnPosition(const std::string& text) {
        const std::vector<std::string> words = split(text, ' ');
        if (words.size() < 4) return;
        lsn = parse_lsn(words.front()).value_or(0);
        if (words[1] == "timeline") timeline = words[2];
        system = words.back();
    }

    std::uint64_t lsn = 0;
    std::string timeline;
    std::string system;
};

}  // namespace

SourceClock ClockReader::read(Connection& connection) {
    bool with_wal = has_wal_functions_.value_or(true);
    TextRow row;
    try {
        row = ask_clock(connection, with_wal);
    } catch (const Error& error) {
        // A managed service, or a product that only speaks PostgreSQL's protocol, may lack or forbid these functions.
        if (error.fault() != Fault::Failed || !with_wal) throw;
        with_wal = false;
        row = ask_clock(connection, with_wal);
    }
    // A server that has had them is asked again, since one failure may be a cancelled statement.
    has_wal_functions_ = has_wal_functions_.value_or(with_wal);
    SourceClock clock{parse_instant(row.at(0).value()).value(), std::chrono::seconds(number_in(row.at(1)))};
    if (!with_wal) return clock;

    ReplicationState& state = clock.replication;
    state.server = row[System].value();
    state.started_at = parse_instant(row[StartedAt].value()).value();
    if (row[CurrentLsn]) {
        const std::string timeline =
            row[Timeline] ? fmt::format(" timeline {}", std::stoul(*row[Timeline], nullptr, 16)) : "";
        state.position = fmt::format("{}{} of system {}", *row[CurrentLsn], timeline, state.server);
    }
    if (!is_true(row[InRecovery])) {
        state.role = ServerRole::Primary;
    } else if (is_true(row[IsStreaming]) && has_replayed(connection, row)) {
        state.role = ServerRole::Replica;
        state.applied_to = clock.now;
    } else {
        state.role = is_true(row[IsStreaming]) ? ServerRole::Replica : ServerRole::StalledReplica;
        state.applied_to = parse_instant(row[ReplayedAt].value_or(""));
    }
    return clock;
}

PositionOrder compare_lsns(const ReplicationState& now, const std::string& earlier) {
    const LsnPosition present(now.position);
    const LsnPosition needed(earlier);
    if (present.system != needed.system) return PositionOrder::Unrelated;
    if (present.lsn < needed.lsn) return PositionOrder::Behind;
    // A new timeline may have branched off before the position, as after a recovery to a point in time.
    const bool has_branched =
        !present.timeline.empty() && !needed.timeline.empty() && present.timeline != needed.timeline;
    return has_branched ? PositionOrder::Unrelated : PositionOrder::AtOrAhead;
}

}  // namespace gmsync::postgres
