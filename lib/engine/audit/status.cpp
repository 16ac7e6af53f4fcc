#include "engine/audit/status.hpp"

#include <algorithm>

#include "engine/common/advisory_locks.hpp"
#include "policy/health.hpp"

namespace gmsync {

WarehouseStatus status(const AuditRequest& request, Warehouse& warehouse, Instant now,
                       std::optional<Duration> max_lag) {
    WarehouseStatus result{warehouse.address(), warehouse.binding().value()};
    const Inventory inventory = warehouse.integrity().inventory();
    std::vector<TableRecord> records = warehouse.records();
    for (const auto& entry : inventory.broken) {
        if (std::ranges::count(records, entry.first, &TableRecord::table) == 0)
            records.push_back({.table = entry.first, .last_run = {.started_at = now, .status = RunStatus::Skipped}});
    }
    std::vector<std::string> tried;
    for (const TableRecord& record : records) tried.push_back(record.table);

    Selection selection = request.selection;
    selection.all = selection.tables.empty();
    selection.disabled_too = selection.catalog_too = true;
    for (const ChosenTable& table : choose_tables(selection, request.descriptors, tried, states_of(records))) {
        const auto record = std::ranges::find(records, table.spec.name, &TableRecord::table);
        if (record != records.end()) {
            result.tables.push_back(judge_status(*record, table.spec, result.binding.zone, now, max_lag));
            result.tables.back().followed = record->state && is_followed(*record->state, warehouse);
            const auto broken = inventory.broken.find(record->table);
            if (broken != inventory.broken.end()) note_broken(result.tables.back(), broken->second.cause);
        } else if (!request.selection.tables.empty()) {
            result.never_synced.push_back(table.spec.name);
        }
    }
    result.recoveries = warehouse.integrity().recoveries();
    std::erase_if(result.recoveries,
                  [&](const LoggedOperation& logged) { return !request.selection.may_name(logged.table); });
    return result;
}

std::vector<Acknowledgement> acknowledge(const Selection& selection, Warehouse& warehouse, Instant now,
                                         Duration lock_wait) {
    const Inventory inventory = warehouse.integrity().inventory();
    const std::vector<TableState> chosen = choose_archived_tables(selection, all_archived_tables(inventory));
    for (const TableState& listed : chosen) require_usable(inventory, listed.layout.table);
    std::vector<Acknowledgement> done;
    for (const TableState& listed : chosen) {
        const auto transaction = warehouse.begin(listed.layout.table, lock_wait);
        Commit commit{.state = transaction->state().value()};
        done.push_back(acknowledge_findings(commit.state, transaction->history().gaps(), now));
        commit.archive_log_entry = {ArchiveOperation::Acknowledge, time_now(commit.state)};
        if (done.back().gaps + done.back().incidents > 0) transaction->commit(commit);
    }
    return done;
}

void add_slots(WarehouseStatus& status, ReplicationSlots& slots, std::int64_t most_bytes) {
    try {
        for (const LogSlot& slot : slots.list()) status.slots.push_back({slot, slot.held_bytes > most_bytes});
    } catch (const Error& error) {
        status.slots_error = error;
    }
}

}  // namespace gmsync
