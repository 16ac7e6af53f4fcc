#include "engine/upkeep.hpp"

#include "engine/retry.hpp"
#include "engine/table_guard.hpp"

namespace gmsync {

std::vector<UpkeepResult> UpkeepJob::for_each_table(
    const std::function<void(const TableState&, UpkeepResult&)>& work) const {
    std::vector<UpkeepResult> results;
    TableGuard guard;
    for (const TableState& state : choose_held_tables(selection, warehouse.tables())) {
        UpkeepResult& result = results.emplace_back();
        const auto error = guard.attempt([&] {
            with_retries(usual_retry_pauses,
                         [&](const Error*) { work(state, result = {.table = state.layout.table}); });
        });
        if (error) result = {.table = state.layout.table, .status = RunStatus::Failed, .error = error};
    }
    return results;
}

void UpkeepJob::open(const std::string& table, const std::function<void(TableReader&, Load*)>& work) const {
    if (effect == Effect::DryRun) return work(*warehouse.read(table), nullptr);
    const auto load = warehouse.begin(table, lock_wait);
    work(*load, load.get());
}

}  // namespace gmsync
