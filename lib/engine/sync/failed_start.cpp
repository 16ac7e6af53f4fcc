#include "engine/sync/failed_start.hpp"

#include "engine/common/advisory_locks.hpp"
#include "engine/common/binding.hpp"

namespace gmsync {

void record_failed_start(const SyncRequest& request, const Source& source, Warehouse& warehouse, const Error& error) {
    if (request.options.effect == Effect::DryRun) return;
    try {
        const std::optional<Binding> binding = warehouse.binding();
        if (!binding || !is_bound_to(*binding, source)) return;
        const std::vector<TableState> archived = warehouse.tables();
        for (const ChosenTable& table : choose_tables(request.selection, request.descriptors, {}, archived)) {
            const TableState* state = find_state(archived, table.spec.name);
            if (state == nullptr || (request.only_zippers && state->layout.zipper != ZipperState::On)) continue;
            // A `follow` that has the table may still be connected, and logs its own failures.
            if (is_followed(*state, warehouse)) continue;
            TableResult result{.table = table.spec.name};
            result.fail(error);
            warehouse.record_failure(result, host_now());
        }
    } catch (const Error&) {
        // The run's own error is the one to tell, and the tables still turn stale in time.
    }
}

}  // namespace gmsync
