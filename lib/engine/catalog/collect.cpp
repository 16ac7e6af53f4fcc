#include "engine/catalog/collect.hpp"

#include <atomic>
#include <future>

#include "engine/catalog/system_records.hpp"
#include "engine/common/advisory_locks.hpp"
#include "engine/common/binding.hpp"
#include "engine/common/table_guard.hpp"
#include "engine/sync/remaking.hpp"
#include "messages/catalog_commands.hpp"
#include "messages/common.hpp"
#include "policy/table_choice.hpp"

namespace gmsync {
namespace {

constexpr std::array all_catalog_parts{CatalogPart::Tables, CatalogPart::Columns, CatalogPart::Partitions,
                                       CatalogPart::Systems};

StoredEntries read_entries(Warehouse& warehouse, const std::string& system) {
    StoredEntries entries;
    const auto snapshot = warehouse.read(std::string(name_of(CatalogPart::Tables)));
    if (!snapshot->state()) return entries;
    const Layout& layout = snapshot->state()->layout;
    snapshot->rows().scan_rows({.equal = {{layout.find("system").value(), system}}}, [&](StoredRow&& row) {
        CatalogEntry entry(layout.columns, row.values);
        const TablePath path(entry.text(EntryField::Database), entry.text(EntryField::Name));
        if (entry[EntryField::System] == system) entries.emplace(path, std::move(entry));
    });
    return entries;
}

void store_rows(CollectedRows& rows, Warehouse& warehouse, const CollectRequest& request) {
    Throttle unlimited;
    const JobContext context{warehouse.binding().value().zone, Budget(), unlimited};
    // Each dropped table has been proved to be gone, so no number of them is a fault.
    const TableOptions options{.accept_deletes = true, .lock_wait = request.lock_wait, .part = rows.table_part()};
    const TableResult stored =
        sync_table(*catalog_as_rows(rows, context.zone), warehouse, catalog_spec(rows.part(), request.prefix), options,
                   context, request.retry_pauses);
    if (stored.error) throw Error(*stored.error);
}

bool covers_system(std::span<const ChangeHint> hints) {
    return std::ranges::count(hints, ChangeHint()) > 0;
}

void compare_and_store(const CatalogSystem& system, Catalog& catalog, std::span<const ChangeHint> hints,
                       const CollectRequest& request, Warehouse& warehouse, const SystemRecord& record,
                       SystemResult& result) {
    const StoredEntries stored = read_entries(warehouse, system.name);
    result.tables = std::ssize(stored);
    SystemComparison comparison(system, catalog, stored, request.depth, request.retry_pauses);
    comparison.compare(hints);
    const SystemResult found = comparison.result();
    // A mistyped database or prefix proves that every table is gone.
    if (found.dropped > 0 && record.address != system.address() && !request.accept_source)
        throw Error(Fault::Failed, msg::system_has_moved(record.address, system.address(), msg::tables(found.dropped)));
    // The entries go last, so a run that is killed before them leaves all its work to be done again.
    for (CollectedRows* rows : comparison.rows()) {
        if (covers_system(hints) || !rows->is_empty()) store_rows(*rows, warehouse, request);
    }
    result = found;
}

/// Gives the systems, in order, to a few workers. Each one's connection is closed as soon as it is done.
std::vector<SystemResult> for_each_system(const CollectRequest& request, const CatalogPorts& ports,
                                          const std::function<SystemResult(const CatalogSystem&, Catalog&)>& work) {
    std::vector<std::unique_ptr<Catalog>> catalogs;
    for (const CatalogSystem& system : request.systems) catalogs.push_back(ports.catalog(system));
    std::vector<SystemResult> results(catalogs.size());
    std::atomic<std::size_t> next = 0;
    const auto take_systems = [&] {
        for (std::size_t index = next++; index < results.size(); index = next++) {
            results[index] = work(request.systems[index], *catalogs[index]);
            catalogs[index].reset();
        }
    };
    std::vector<std::future<void>> workers;
    while (workers.size() + 1 < std::min(request.jobs, results.size()))
        workers.push_back(std::async(std::launch::async | std::launch::deferred, take_systems));
    take_systems();
    for (std::future<void>& worker : workers) worker.get();
    return results;
}

}  // namespace

Depth prepare_warehouse(const CollectRequest& request, const CatalogPorts& ports) {
    // A system's settings are refused before anything is written.
    for (const CatalogSystem& system : request.systems) ports.catalog(system);
    const std::unique_ptr<Warehouse> warehouse = ports.warehouse();
    std::optional<Binding> binding =
        with_retries(request.retry_pauses, [&](const Error*) { return warehouse->binding(); });
    if (!binding) {
        binding = warehouse->bind({std::string(Binding::no_source), ports.zone_for_new_warehouse()}, request.lock_wait);
        if (ports.on_created) ports.on_created(warehouse->address(), *binding);
    }
    require_zone(*binding, request.timezone, *warehouse);
    Inventory inventory = warehouse->integrity().inventory();
    if (remake_system_objects(*warehouse, inventory, Effect::Write, request.lock_wait))
        inventory = warehouse->integrity().inventory();
    Depth depth = request.depth;
    for (const CatalogPart part : all_catalog_parts) {
        const std::string name(name_of(part));
        const TableState* state = find_state(inventory.states, name);
        // A catalog table that was forgotten is empty, and only describing every table again can fill it.
        if (state == nullptr && part != CatalogPart::Systems) depth = Depth::All;
        // A state that a reset has rebuilt no longer says whose the table is, but its columns do.
        const bool is_ours =
            state == nullptr ||
            (state->layout.find("system") && (state->spec.origin == Origin::Catalog || !state->checkpoint.compared_at));
        if (!is_ours) throw Error(Fault::Usage, msg::catalog_name_taken(name));
        if (const auto broken = inventory.broken.find(name); broken != inventory.broken.end())
            throw Error(Fault::Failed, msg::about_table(name, damaged_table(name, broken->second.cause).message()));
        remake_views_and_indexes(*warehouse, inventory, name, Effect::Write, request.lock_wait);
    }
    return depth;
}

SystemResult collect_system(const CatalogSystem& system, Catalog& catalog, std::span<const ChangeHint> hints,
                            const CollectRequest& request, const CatalogPorts& ports) {
    const SteadyTime started = host_clock().now();
    SystemResult result{system.name};
    const std::optional<Error> error = TableGuard().attempt([&] {
        // The lock ends with this connection.
        const std::unique_ptr<Warehouse> warehouse = ports.warehouse();
        if (!wait_for_lock(warehouse->locks(), catalog_lock_name(system.name),
                           [&](Duration waited) { return waited < request.lock_wait; }))
            throw Error(Fault::Locked, msg::system_is_being_collected(request.lock_wait));
        SystemRecord record = read_system_records(*warehouse)
                                  .try_emplace(system.name, SystemRecord{system.name, system.address()})
                                  .first->second;
        const Instant now = host_now();
        if (const auto failure = TableGuard().attempt(
                [&] { compare_and_store(system, catalog, hints, request, *warehouse, record, result); }))
            result.error = failure;
        if (!result.error && !covers_system(hints)) return;
        record.has_failed = result.error.has_value();
        if (!result.error) record = {system.name, system.address(), now};
        CollectedRows rows(CatalogPart::Systems, system.name);
        add_record(rows, record);
        store_rows(rows, *warehouse, request);
    });
    if (!result.error) result.error = error;
    result.is_whole = covers_system(hints);
    result.seconds = seconds_since(started);
    return result;
}

std::vector<SystemResult> test_connections(const CollectRequest& request, const CatalogPorts& ports) {
    return for_each_system(request, ports, [](const CatalogSystem& system, Catalog& catalog) {
        const SteadyTime started = host_clock().now();
        SystemResult result{system.name};
        result.error = TableGuard().attempt([&] { result.server = catalog.test_connection(); });
        result.seconds = seconds_since(started);
        return result;
    });
}

std::vector<SystemResult> collect(CollectRequest request, const CatalogPorts& ports) {
    request.depth = prepare_warehouse(request, ports);
    return for_each_system(request, ports, [&](const CatalogSystem& system, Catalog& catalog) {
        return collect_system(system, catalog, std::array{ChangeHint()}, request, ports);
    });
}

}  // namespace gmsync
