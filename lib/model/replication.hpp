#pragma once

#include <optional>
#include <string>

#include "model/enum_names.hpp"
#include "model/time.hpp"

namespace gmsync {

/// Says what is known of how current a server's data is.
enum class ServerRole {
    Unknown,  ///< nothing shows that it is a replica, but it could be one
    Primary,
    Replica,  ///< it is applying changes, and its lag is known
    ReplicaOfUnknownLag,
    StalledReplica,   ///< its applier is stopped, or cut off from its primary
    PromotedReplica,  ///< it looks stalled, but takes writes of its own
};
constexpr auto names(ServerRole /*tag*/) {
    return std::array{"unknown", "primary", "replica", "replica_of_unknown_lag", "stalled_replica", "promoted_replica"};
}

/// Says which server answered, and how far its data had got.
struct ReplicationState {
    ServerRole role = ServerRole::Unknown;
    /// A replica has all that its primary committed up to this time, where it says so.
    std::optional<Instant> applied_to;
    /// This is a GTID set or an LSN, which only its own Source can compare. It is empty if the server has none.
    std::string position;
    std::string server;  ///< tells the servers behind one address apart; empty if nothing does
    Instant started_at;
    Duration started_within{0};  ///< how far two readings of `started_at` may differ, where only the uptime is known
    std::int64_t own_transactions = 0;  ///< grows with each that it logs under its own id, even an ANALYZE
    /// Counts the INSERTs, UPDATEs and DELETEs that the server has run, its applier's too.
    std::int64_t write_statements = 0;

    [[nodiscard]] bool is_replica() const {
        return role == ServerRole::Replica || role == ServerRole::ReplicaOfUnknownLag ||
               role == ServerRole::StalledReplica;
    }

    [[nodiscard]] bool is_lag_unknown() const {
        return role == ServerRole::Unknown || role == ServerRole::ReplicaOfUnknownLag ||
               role == ServerRole::PromotedReplica;
    }
};

/// Says how a server's position stands to the one in a checkpoint.
enum class PositionOrder {
    AtOrAhead,
    Behind,
    Unrelated,  ///< it is a position in another log, as after a move by dump and load
};

}  // namespace gmsync
