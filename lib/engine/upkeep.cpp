#include "engine/upkeep.hpp"

#include "engine/retry.hpp"

namespace gmsync {

std::vector<UpkeepResult> UpkeepJob::for_each_table(
    const std::function<void(const TableState&, UpkeepResult&)>& work) const {
    std::vector<UpkeepResult> results;
    for (const TableState& state : choose_held_tables(selection, warehouse.tables())) {
        UpkeepResult& result = results.emplace_back();
        try {
            with_retries(usual_retry_pauses,
                         [&](const Error*) { work(state, result = {.table = state.layout.table}); });
        } catch (const Error& error) {
            result = {.table = state.layout.table, .status = RunStatus::Failed, .error = error};
        }
    }
    return results;
}

void UpkeepJob::open(const std::string& table, const std::function<void(TableReader&, Load*)>& work) const {
    if (effect == Effect::DryRun) return work(*warehouse.read(table), nullptr);
    const auto load = warehouse.begin(table, lock_wait);
    work(*load, load.get());
}

}  // namespace gmsync
