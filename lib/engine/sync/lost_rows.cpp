#include "engine/sync/lost_rows.hpp"

#include <utility>

#include "messages/common.hpp"
#include "messages/recovery.hpp"

namespace gmsync {
namespace {

void settle_restore(TableRun& run, const ChangeWriter& writer, std::optional<WallTime> floor, bool lacks_rows) {
    TableState& state = run.state();
    const std::optional<Instant> complete_to = std::exchange(state.checkpoint.complete_to, std::nullopt);
    if (!complete_to || state.recoveries.empty()) return;
    for (const Incident& incident : writer.incidents()) {
        if (incident.kind != IncidentKind::RowsDeleted) continue;
        state.recoveries.back().has_loss = true;
        run.result().warnings.push_back({WarningCode::Recovery, msg::deleted_since_copy(msg::rows(incident.rows))});
    }
    const Zone& zone = run.context.zone;
    const bool was_purged = floor > zone.wall(*complete_to);
    if (!was_purged && !lacks_rows) return;
    const Instant last_run = run.last.value().checkpoint.data_as_of();
    const Instant end = was_purged && floor ? std::min(zone.instant(*floor), last_run) : last_run;
    run.commit.gap = Gap{*complete_to, run.commit.gap ? run.commit.gap->end : end, run.clock.now};
    state.recoveries.back().has_loss = true;
    run.result().warnings.push_back({WarningCode::Gap, msg::gap_after_restore(to_the_second(zone.wall(*complete_to)),
                                                                              to_the_second(zone.wall(end)))});
}

}  // namespace

void account_for_lost_rows(TableRun& run, ChangeWriter& writer, const RepairTotals& repair) {
    const TableState& last = run.last.value();
    TableState& state = run.state();
    // A consumer knows a row by its id, and a row that was fetched again has a new one.
    if (repair.stored != last.live_rows) writer.events().start_again();

    const std::int64_t to_fetch = std::exchange(state.checkpoint.rows_to_fetch, 0);
    settle_restore(run, writer, repair.floor, repair.old_rows_added < to_fetch);
    if (!last.layout.is_history()) return;
    const std::int64_t missing = std::max<std::int64_t>(last.live_rows - repair.stored, 0);
    if (missing == 0 && !last.checkpoint.complete_to) return;
    const std::int64_t given_back = std::max<std::int64_t>(repair.old_rows_added - to_fetch, 0);
    state.lost_rows = std::max<std::int64_t>(last.lost_rows + missing - given_back, 0);
    if (state.lost_rows == 0) return;
    run.result().warnings.push_back(
        {WarningCode::Recovery,
         msg::rows_lost_for_good(msg::rows(state.lost_rows)).with_advice(msg::restore_or_reset(run.spec.name))});
}

}  // namespace gmsync
