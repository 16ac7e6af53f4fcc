#include "sources/mysql/replication.hpp"

#include <fmt/core.h>

#include <mysqld_error.h>
#include <algorithm>
#include <map>

#include "db/mysql/spelling.hpp"
#include "db/mysql/version.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "sources/mysql/binlog/gtids.hpp"

namespace gmsync::mysql {
namespace {

using binlog::GtidRange;
using binlog::GtidSet;

// Every version of both servers has these columns in the same places. MariaDB's list of all channels has two before
// them.
constexpr std::size_t receiver_column = 10;
constexpr std::size_t applier_column = 11;
constexpr std::size_t seconds_behind_column = 32;

constexpr std::string_view status_query =
    "SHOW GLOBAL STATUS WHERE Variable_name IN ('Uptime', 'Slave_running', 'Slaves_running', 'Slave_heartbeat_period', "
    "'Com_slave_start', 'Com_replica_start', 'Com_insert', 'Com_insert_select', 'Com_update', 'Com_delete', "
    "'Com_replace'); ";

using Variables = std::map<std::string, std::string>;

Variables variables_in(const Result& result) {
    Variables variables;
    for (const auto& row : result) variables[fold_case(row.at(0))] = row.at(1);
    return variables;
}

std::string channels_query(const ServerVersion& version) {
    if (version.is_mariadb) return "SHOW ALL SLAVES STATUS; ";
    return version.is_at_least({8, 1}) ? "SHOW REPLICA STATUS; " : "SHOW SLAVE STATUS; ";
}

/// The channel that is furthest behind decides.
void read_channels(ReplicationState& state, const Result& channels, std::size_t shift, Instant now) {
    state.role = channels.empty() ? ServerRole::Primary : ServerRole::Replica;
    for (const auto& channel : channels) {
        const auto behind = parse_number<std::int64_t>(channel.at(seconds_behind_column + shift));
        if (!behind || channel.at(receiver_column + shift) != "Yes" || channel.at(applier_column + shift) != "Yes") {
            state.role = ServerRole::StalledReplica;
            state.applied_to.reset();
            return;
        }
        state.applied_to = std::min(now - std::chrono::seconds(*behind), state.applied_to.value_or(now));
    }
}

/// MariaDB tells any account whether its default channel is set up, and whether both of its threads run.
ServerRole role_from_mariadb_status(Variables status, bool has_replicated) {
    if (status["slave_running"] == "ON") return ServerRole::ReplicaOfUnknownLag;
    if (parse_number<double>(status["slave_heartbeat_period"]) > 0.0) return ServerRole::StalledReplica;
    if (parse_number<int>(status["slaves_running"]) > 0) return ServerRole::ReplicaOfUnknownLag;
    return has_replicated ? ServerRole::Unknown : ServerRole::Primary;
}

/// MySQL tells such an account nothing for certain.
ServerRole role_from_mysql_status(Variables status, bool is_read_only, const ReplicationState& state) {
    const bool was_started =
        parse_number<int>(status["com_slave_start"]) > 0 || parse_number<int>(status["com_replica_start"]) > 0;
    const bool only_replicates = state.own_transactions == 0 && (was_started || !state.position.empty());
    return is_read_only || only_replicates ? ServerRole::ReplicaOfUnknownLag : ServerRole::Unknown;
}

/// MariaDB's origin is `domain-server`.
std::string_view domain_of(const GtidRange& range) {
    return std::string_view(range.origin).substr(0, range.origin.find('-'));
}

/// Gives the greatest sequence number that the set has of this server in this domain.
std::optional<std::uint64_t> last_of_origin(const GtidSet& gtids, const GtidRange& wanted) {
    const auto found = std::ranges::find(gtids.ranges(), wanted.origin, &GtidRange::origin);
    return found == gtids.ranges().end() ? std::nullopt : std::optional<std::uint64_t>(found->last);
}

/// Each domain counts its transactions in one series, whichever server makes them. A replica's own write therefore
/// takes the number of one that it lacks, and only the last of each server tells the two apart.
PositionOrder compare_mariadb_gtids(Connection& connection, const GtidSet& now, const GtidSet& earlier,
                                    bool is_replica) {
    PositionOrder order = PositionOrder::AtOrAhead;
    for (const GtidRange& needed : earlier.ranges()) {
        std::optional<std::uint64_t> last = last_of_origin(now, needed);
        if (last >= needed.last) continue;
        const auto known = connection.query("SELECT @@GLOBAL.gtid_binlog_state, @@GLOBAL.gtid_slave_pos").at(0).at(0);
        for (const std::string& text : known)
            last = std::max(last, last_of_origin(GtidSet::parse(text).value_or(GtidSet()), needed));
        if (last >= needed.last) continue;
        if (last) return PositionOrder::Behind;

        const auto latest = std::ranges::find(now.ranges(), domain_of(needed), domain_of);
        if (latest != now.ranges().end() && latest->last >= needed.last) continue;
        if (is_replica) return PositionOrder::Behind;
        order = PositionOrder::Unrelated;
    }
    return order;
}

PositionOrder compare_mysql_gtids(const GtidSet& now, const GtidSet& earlier) {
    if (std::ranges::all_of(earlier.ranges(), [&](const GtidRange& needed) { return now.contains(needed); }))
        return PositionOrder::AtOrAhead;
    const bool shares_an_origin = std::ranges::any_of(earlier.ranges(), [&](const GtidRange& needed) {
        return std::ranges::count(now.ranges(), needed.origin, &GtidRange::origin) > 0;
    });
    return shares_an_origin ? PositionOrder::Behind : PositionOrder::Unrelated;
}

}  // namespace

const std::string& ReplicationProbe::statements() {
    if (statements_) return *statements_;
    Variables known = variables_in(connection_
                                       .query("SHOW GLOBAL VARIABLES WHERE Variable_name IN ('version', "
                                              "'gtid_current_pos', 'gtid_mode', 'server_uuid')")
                                       .at(0));
    version_ = known["version"];
    const ServerVersion version(version_);
    // A server that only speaks MySQL's protocol, such as TiDB, replicates in a way of its own.
    const bool has_gtids = version.is_mariadb ? known.contains("gtid_current_pos")
                                              : !known["server_uuid"].empty() && known.contains("gtid_mode");
    if (!has_gtids) return statements_.emplace();

    std::string statements = version.is_mariadb
                                 ? "SELECT @@GLOBAL.server_id, @@GLOBAL.gtid_current_pos, @@GLOBAL.gtid_slave_pos; "
                                 : "SELECT @@GLOBAL.server_uuid, @@GLOBAL.gtid_executed, @@GLOBAL.read_only; ";
    statements += status_query;
    const std::string with_channels = statements + channels_query(version);
    may_read_channels_ = false;
    try {
        connection_.query(with_channels + "DO 0");
        may_read_channels_ = true;
        return statements_.emplace(with_channels);
    } catch (const Error& error) {
        if (error.fault() != Fault::Failed) throw;
        return statements_.emplace(connection_.last_error() == ER_SPECIFIC_ACCESS_DENIED_ERROR ? statements : "");
    }
}

std::size_t ReplicationProbe::result_count() const {
    return statements_.value().empty() ? 0 : may_read_channels_ ? 3 : 2;
}

ReplicationState ReplicationProbe::read(std::span<const Result> results, Instant now) const {
    if (result_count() == 0) return {};
    const bool is_mariadb = ServerVersion(version_).is_mariadb;
    const auto& identity = results[0].at(0);
    Variables status = variables_in(results[1]);
    const GtidSet gtids = GtidSet::parse(identity.at(1)).value_or(GtidSet());
    ReplicationState state{
        .position = gtids.text(),
        .server = identity.at(0),
        .started_at = now - std::chrono::seconds(parse_number<std::int64_t>(status["uptime"]).value_or(0)),
        .started_within = std::chrono::seconds(3)};

    for (const char* counter : {"com_insert", "com_insert_select", "com_update", "com_delete", "com_replace"})
        state.write_statements += parse_number<std::int64_t>(status[counter]).value_or(0);

    GtidSet replicated;
    for (const GtidRange& range : gtids.ranges()) {
        if (is_mariadb ? range.origin.ends_with("-" + state.server) : range.origin == state.server) {
            state.own_transactions += static_cast<std::int64_t>(is_mariadb ? range.last : range.last - range.first + 1);
        } else {
            replicated.add(range);
        }
    }

    const bool has_replicated = is_mariadb && !identity.at(2).empty();
    if (may_read_channels_) {
        read_channels(state, results[2], is_mariadb ? 2 : 0, now);
    } else {
        state.role = is_mariadb ? role_from_mariadb_status(status, has_replicated)
                                : role_from_mysql_status(status, identity.at(2) == "1", state);
    }
    // What a DBA has run on one replica is on no other server, and must not make all the others seem behind.
    if (has_replicated && state.is_replica() && state.role != ServerRole::StalledReplica)
        state.position = identity.at(2);
    if (!is_mariadb && state.is_replica() && !replicated.ranges().empty()) state.position = replicated.text();
    return state;
}

std::optional<std::string> ReplicationProbe::lag_grant() {
    const ServerVersion version(version_);
    return fmt::format("GRANT {} ON *.* TO {};",
                       version.is_mariadb && version.is_at_least({10, 5, 9}) ? "SLAVE MONITOR" : "REPLICATION CLIENT",
                       current_account(connection_));
}

PositionOrder ReplicationProbe::compare(const ReplicationState& now, const std::string& earlier) {
    const auto present = GtidSet::parse(now.position);
    const auto needed = GtidSet::parse(earlier);
    if (!present || !needed) return PositionOrder::Unrelated;
    const bool is_mariadb = earlier.find(':') == std::string::npos;
    return is_mariadb ? compare_mariadb_gtids(connection_, *present, *needed, now.is_replica())
                      : compare_mysql_gtids(*present, *needed);
}

}  // namespace gmsync::mysql
