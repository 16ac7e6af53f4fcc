#include "engine/sync.hpp"

#include <algorithm>
#include <atomic>

#include "engine/binding.hpp"
#include "model/text.hpp"
#include "policy/roles.hpp"

namespace gmsync {
namespace {

using Stopwatch = std::chrono::steady_clock;

struct Connections {
    std::unique_ptr<Source> source;
    std::unique_ptr<Warehouse> warehouse;
};

/// While ALTER TABLE swaps in its copy, the table is missing from the server's list. Opening it waits for that.
void require_still_there(Source& source, const std::string& table) {
    try {
        source.open(table);
        if (std::ranges::count(source.tables(), table) > 0) return;
    } catch (const Error& error) {
        if (error.fault() != Fault::Failed) throw;
    }
    throw absent_from_source(table);
}

class Run {
public:
    Run(const SyncRequest& request, const SyncPorts& ports)
        : request_(request),
          ports_(ports),
          options_(request.options),
          first_{ports.source(), ports.warehouse()},
          throttle_(request.max_rows_per_second) {}

    std::vector<TableResult> run() {
        with_retries(request_.retry_pauses, [&](const Error*) { prepare(); });
        results_.resize(chosen_.size());
        jobs_ = first_.warehouse->allows_parallel_loads() ? std::min(request_.jobs, chosen_.size()) : 1;
        {
            std::vector<std::jthread> helpers;
            for (std::size_t job = 1; job < jobs_; ++job) {
                helpers.emplace_back([this] { work({ports_.source(), ports_.warehouse()}); });
            }
            work(first_);
        }
        return std::move(results_);
    }

private:
    /// Everything that can refuse the whole run comes before the first write.
    void prepare() {
        Source& source = *first_.source;
        if (source.address() == first_.warehouse->address()) {
            throw Error(Fault::Usage, "the source and the warehouse are both {}; give another --warehouse",
                        source.address());
        }
        const std::vector<std::string> source_tables = source.tables();
        clock_ = source.clock();
        clock_read_at_ = Stopwatch::now();

        const std::optional<Binding> bound = first_.warehouse->binding();
        const std::vector<TableState> held = bound ? first_.warehouse->tables() : std::vector<TableState>();
        zone_ = bound ? bound->zone : request_.timezone.value_or(Zone(clock_.offset));
        const bool moves = bound && request_.accept_source && !is_bound_to(*bound, source);
        if (bound) require_zone(*bound, request_.timezone, *first_.warehouse);
        if (bound && !moves) require_source(*bound, source, *first_.warehouse);
        if (moves) require_source_not_older(source, source_tables, held, zone_);

        chosen_ = choose_tables(request_.selection, request_.descriptors, source_tables, held);
        if (request_.only_zippers) leave_out_tables_without_zipper();
        if (request_.business_time) options_.business_time = request_.business_time->start(zone_, clock_.now);
        const auto is_known = [&](const ChosenTable& table) {
            return table.in_source || (table.in_warehouse && !moves);
        };
        if (std::ranges::none_of(chosen_, is_known)) return;
        if (moves && options_.effect == Effect::Write) first_.warehouse->rebind(source.address(), options_.lock_wait);
        if (!bound) create_warehouse();
        is_bound_ = true;
    }

    void leave_out_tables_without_zipper() {
        const std::vector<std::string>& named = request_.selection.tables;
        std::erase_if(chosen_, [&](const ChosenTable& table) {
            if (keeps_zipper(table)) return false;
            const auto is_this = [&](const std::string& name) { return same_name(name, table.spec.name); };
            if (std::ranges::any_of(named, is_this)) throw no_zipper(table.spec.name);
            return true;
        });
        if (chosen_.empty()) throw Error(Fault::Usage, "none of the chosen tables has a zipper; use `gmsync sync`");
    }

    [[nodiscard]] bool keeps_zipper(const ChosenTable& table) const {
        const TableSpec& spec = table.spec;
        if (spec.zipper || spec.kind != TableKind::History || !spec.created) return spec.zipper.value_or(true);
        // It turns on whether this site has the `created` column. A table that cannot be read is left to `sync`.
        try {
            return table.in_source && assign_roles(spec, first_.source->open(spec.name)->schema()).zipper;
        } catch (const Error& error) {
            if (error.fault() != Fault::Failed) throw;
            return false;
        }
    }

    void create_warehouse() {
        if (options_.effect == Effect::DryRun) first_.warehouse = ports_.scratch_warehouse();
        const Binding binding = first_.warehouse->bind({first_.source->address(), zone_}, options_.lock_wait);
        require_source(binding, *first_.source, *first_.warehouse);
        require_zone(binding, request_.timezone, *first_.warehouse);
        zone_ = binding.zone;
        if (options_.effect == Effect::Write && ports_.on_created)
            ports_.on_created(first_.warehouse->address(), binding);
    }

    void work(const Connections& connections) {
        // A server that stayed away through one table's retries is not waited for again for each of the others.
        std::optional<Error> outage;
        for (std::size_t index = next_++; index < chosen_.size(); index = next_++) {
            const auto started = Stopwatch::now();
            TableResult& result = results_[index];
            result.table = chosen_[index].spec.name;
            try {
                if (outage && (chosen_[index].in_source || chosen_[index].in_warehouse)) throw Error(*outage);
                result = sync_one(chosen_[index], connections);
            } catch (const Error& error) {
                result.fail(error);
                if (error.fault() == Fault::Unreachable) outage = error;
            } catch (const std::exception& error) {
                result.fail(Error(Fault::Failed, "{}", error.what()));
            }
            result.seconds = std::chrono::duration<double>(Stopwatch::now() - started).count();
            // Only a run that committed has a mode, and it has recorded itself.
            if (result.error && !result.mode) record_failure(result, *connections.warehouse);
        }
    }

    TableResult sync_one(const ChosenTable& table, const Connections& connections) {
        if (!table.in_source && !table.in_warehouse) return {.table = table.spec.name, .status = RunStatus::Skipped};
        if (!table.in_source && !is_bound_) throw absent_from_source(table.spec.name);
        if (!table.in_source) require_still_there(*connections.source, table.spec.name);
        const Workspace workspace{zone_, request_.budget.shared_by(jobs_), throttle_, ports_.progress};
        return sync_table(*connections.source, *connections.warehouse, table.spec, options_, workspace,
                          request_.retry_pauses);
    }

    void record_failure(TableResult& result, Warehouse& warehouse) const {
        if (!is_bound_ || options_.effect == Effect::DryRun || result.error->fault() == Fault::Locked) return;
        const auto elapsed = std::chrono::duration_cast<Duration>(Stopwatch::now() - clock_read_at_);
        try {
            warehouse.record_failure(result, clock_.now + elapsed);
        } catch (const Error&) {
            // The warehouse may be the very thing that failed, which the result already says.
        }
    }

    const SyncRequest& request_;
    const SyncPorts& ports_;
    TableOptions options_;
    Connections first_;
    Throttle throttle_;
    Zone zone_;
    SourceClock clock_;
    Stopwatch::time_point clock_read_at_;
    bool is_bound_ = false;
    std::size_t jobs_ = 1;
    std::vector<ChosenTable> chosen_;
    std::vector<TableResult> results_;
    std::atomic<std::size_t> next_ = 0;
};

}  // namespace

std::vector<TableResult> sync(const SyncRequest& request, const SyncPorts& ports) {
    return Run(request, ports).run();
}

}  // namespace gmsync
