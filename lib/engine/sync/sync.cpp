#include "engine/sync/sync.hpp"

#include <atomic>
#include <future>

#include "engine/common/source_probes.hpp"
#include "engine/common/table_guard.hpp"
#include "engine/sync/preflight.hpp"
#include "engine/sync/remaking.hpp"
#include "engine/sync/source_checks.hpp"

namespace gmsync {
namespace {

/// Hands the chosen tables, in order, to any number of workers, and keeps their results.
class TableQueue {
public:
    TableQueue(const SyncRequest& request, const RunSetup& setup, const JobContext& context)
        : request_(request),
          setup_(setup),
          context_(context),
          options_(request.options),
          clock_(source_or_host_time(setup.clock.now)),
          results_(setup.chosen.size()) {
        options_.data_age_check = &data_age_check_;
        if (request.business_time) options_.business_time = request.business_time->start(setup.zone, setup.clock.now);
    }

    /// Syncs tables until none is left.
    void work(const Connections& connections) {
        TableGuard guard;
        for (std::size_t index = next_++; index < setup_.chosen.size(); index = next_++) {
            const SteadyTime started = host_clock().now();
            const ChosenTable& table = setup_.chosen[index];
            TableResult& result = results_[index] = {.table = table.spec.name};
            if (setup_.remade && table.exists()) result.warnings.push_back(*setup_.remade);
            if (setup_.renamings.contains(result.table)) result.warnings.push_back(setup_.renamings.at(result.table));
            if (!table.exists()) {
                result.status = RunStatus::Skipped;
            } else if (const auto error = guard.attempt([&] { sync_one(table, connections, result); })) {
                result.fail(*error);
            }
            result.seconds = seconds_since(started);
            // Only a run that committed has a mode, and it has recorded itself.
            if (result.error && !result.mode) record_failure(result, *connections.warehouse);
        }
    }

    std::vector<TableResult> take_results() { return std::move(results_); }

private:
    void sync_one(const ChosenTable& table, const Connections& connections, TableResult& result) const {
        const std::string& name = table.spec.name;
        Warehouse& warehouse = *connections.warehouse;
        require_usable(setup_.inventory, name);
        if (setup_.refusals.contains(name)) throw Error(Fault::Failed, setup_.refusals.at(name));
        if (const auto remade =
                remake_views_and_indexes(warehouse, setup_.inventory, name, options_.effect, options_.lock_wait))
            result.warnings.push_back(*remade);
        if (!table.in_source && !setup_.is_bound) throw absent_from_source(name);
        if (!table.in_source) {
            const TableState* state = find_state(setup_.inventory.states, name);
            const auto likely = state != nullptr
                                    ? find_renamed_table(*connections.source, *state, setup_.inventory.states)
                                    : std::nullopt;
            if (likely) result.warnings.push_back({WarningCode::Renamed, *likely});
            require_still_there(*connections.source, name);
        }
        result = sync_table(*connections.source, warehouse, table.spec, options_, context_, request_.retry_pauses,
                            result.warnings);
    }

    void record_failure(const TableResult& result, Warehouse& warehouse) const {
        if (!setup_.is_bound || options_.effect == Effect::DryRun || result.error->fault() == Fault::Locked) return;
        record_failed_run(warehouse, result, clock_.now());
    }

    const SyncRequest& request_;
    const RunSetup& setup_;
    const JobContext& context_;
    TableOptions options_;
    DataAgeCheck data_age_check_;
    RunningClock clock_;  ///< dates the failures
    std::vector<TableResult> results_;
    std::atomic<std::size_t> next_ = 0;
};

/// A further worker takes no table until both servers have answered it. If one will not, as when it allows no more
/// connections, the other workers sync that worker's share.
std::optional<Connections> connect_worker(const SyncPorts& ports, const RetryPauses& pauses) {
    try {
        return with_retries(pauses, [&](const Error*) {
            Connections connections{ports.source(), ports.warehouse()};
            connections.source->clock();
            connections.warehouse->binding();
            return connections;
        });
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace

std::vector<TableResult> sync(const SyncRequest& request, const SyncPorts& ports) {
    Connections first{ports.source(), ports.warehouse()};
    const RunSetup setup =
        with_retries(request.retry_pauses, [&](const Error*) { return set_up_run(request, ports, first); });

    const std::size_t most_jobs = first.warehouse->allows_parallel_writes() ? request.jobs : 1;
    const std::size_t jobs = std::clamp<std::size_t>(setup.chosen.size(), 1, most_jobs);
    Throttle throttle(request.max_rows_per_second);
    const JobContext context{setup.zone, request.budget.shared_by(jobs), throttle, ports.progress};
    TableQueue queue(request, setup, context);

    // A future carries a worker's exception to this thread, where a bare thread's would end the process.
    std::vector<std::future<void>> workers;
    while (workers.size() + 1 < jobs) {
        workers.push_back(std::async(std::launch::async | std::launch::deferred, [&] {
            if (const auto connections = connect_worker(ports, request.retry_pauses)) queue.work(*connections);
        }));
    }
    queue.work(first);
    for (std::future<void>& worker : workers) worker.get();
    return queue.take_results();
}

}  // namespace gmsync
