#include "policy/source_trust.hpp"

#include <algorithm>

#include "messages/trust.hpp"

namespace gmsync {

using namespace std::chrono_literals;

SourceClock allowing_for_promotion(SourceClock now, const ReplicationState& before) {
    ReplicationState& state = now.replication;
    if (state.role != ServerRole::StalledReplica || before.server.empty()) return now;
    const ReplicationState counted = before.server == state.server ? before : ReplicationState();
    // A running applier's statements are counted too, so until it was seen stopped the server's log has to agree.
    const bool are_own =
        counted.role == ServerRole::StalledReplica || state.own_transactions > counted.own_transactions;
    if (counted.role == ServerRole::PromotedReplica || (are_own && state.write_statements > counted.write_statements))
        state.role = ServerRole::PromotedReplica;
    return now;
}

Instant data_as_of(const SourceClock& now, const Checkpoint* last, std::optional<Instant> newest_stamp) {
    const ReplicationState& state = now.replication;
    if (state.role != ServerRole::Replica && state.role != ServerRole::StalledReplica) return now.now;
    std::optional<Instant> reached = state.applied_to;
    if (last != nullptr) reached = std::max(reached, {last->data_as_of()});
    if (state.role == ServerRole::StalledReplica) reached = std::max(reached, newest_stamp);
    return std::min(reached.value_or(now.now), now.now);
}

std::optional<Warning> replica_warning(const SourceClock& now, Instant as_of, std::optional<Duration> retention,
                                       const Zone& zone) {
    const std::string time = to_the_second(zone.wall(as_of));
    if (now.replication.role == ServerRole::StalledReplica)
        return Warning{WarningCode::ReplicaBehind, msg::replica_stalled(time).with_advice(msg::restart_replication())};
    const Duration lag = now.now - as_of;
    if (lag <= std::clamp<Duration>(retention.value_or(one_day) / 10, 1s, 1min)) return std::nullopt;
    return Warning{WarningCode::ReplicaBehind, msg::replica_lagging(lag, time).with_advice(msg::speed_up_replica())};
}

ServerVerdict judge_server(const Checkpoint& checkpoint, const ReplicationState& now,
                           std::optional<PositionOrder> order, bool has_moved) {
    const ReplicationState& last = checkpoint.clock.replication;
    const bool is_same_server = last.server == now.server;
    const bool is_stalled = now.role == ServerRole::StalledReplica;
    if (!order) {
        if (is_same_server || (last.server.empty() && !is_stalled)) return ServerVerdict::Trusted;
        return is_stalled && !last.server.empty() && !has_moved ? ServerVerdict::Behind : ServerVerdict::NeedsDataCheck;
    }
    // Putting a server's files back takes a restart, so without one its log was only reset, or a dump was loaded.
    const bool has_kept_running =
        is_same_server && std::chrono::abs(now.started_at - last.started_at) <= now.started_within;
    if (checkpoint.was_server_restored && is_same_server && !has_kept_running && !now.is_replica())
        return ServerVerdict::Behind;
    if (order == PositionOrder::AtOrAhead) return ServerVerdict::Trusted;
    if (has_kept_running) return ServerVerdict::HasResetLog;
    return order == PositionOrder::Unrelated || has_moved ? ServerVerdict::NeedsDataCheck : ServerVerdict::Behind;
}

bool is_behind(ServerVerdict verdict, int older_tables) {
    switch (verdict) {
    case ServerVerdict::Trusted: return false;
    case ServerVerdict::NeedsDataCheck: return older_tables > 0;
    // One table may only have had its newest row deleted.
    case ServerVerdict::HasResetLog: return older_tables > 1;
    case ServerVerdict::Behind: break;
    }
    return true;
}

bool rules_out_another_site(std::span<const KeyMatch> tables) {
    const auto replaced = std::ranges::count_if(tables, &KeyMatch::is_replaced);
    return replaced <= 1 && std::ssize(tables) > 2 * replaced;
}

bool is_another_site(std::span<const KeyMatch> tables) {
    constexpr std::int64_t fewest_telling_keys = 10;
    KeyMatch all;
    std::int64_t replaced = 0;
    std::int64_t text_key_tables = 0;
    std::int64_t text_key_tables_replaced = 0;
    std::int64_t text_keys_replaced = 0;
    for (const KeyMatch& table : tables) {
        all.matching += table.matching;
        all.compared += table.compared;
        replaced += table.is_replaced() ? 1 : 0;
        if (!table.has_text_keys) continue;
        ++text_key_tables;
        if (!table.is_replaced()) continue;
        ++text_key_tables_replaced;
        text_keys_replaced += table.compared;
    }
    // A product's own rows, such as its permissions, have the same keys at every site, and may be the most. Ids that
    // count from 1 match anywhere, too.
    if (text_key_tables_replaced >= 2 && 2 * text_key_tables_replaced > text_key_tables &&
        text_keys_replaced >= fewest_telling_keys)
        return true;
    return replaced >= 2 && 3 * replaced >= 2 * std::ssize(tables) && all.compared >= fewest_telling_keys &&
           all.is_replaced();
}

}  // namespace gmsync
