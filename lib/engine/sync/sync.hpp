#pragma once

#include "engine/common/budget.hpp"
#include "engine/common/retry.hpp"
#include "engine/sync/table_sync.hpp"
#include "model/observer.hpp"
#include "model/typed_time.hpp"
#include "policy/table_choice.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

struct SyncRequest {
    Descriptors descriptors;
    Selection selection;
    TableOptions options;
    std::optional<Zone> timezone;
    std::optional<TypedTime> business_time;
    bool only_zippers = false;

    std::size_t jobs = 1;
    std::int64_t max_rows_per_second = 0;
    Budget budget;
    RetryPauses retry_pauses = usual_retry_pauses;
};

/// Holds the ports and callbacks that a run uses. The ports are factories, since each worker has its own connections.
struct SyncPorts {
    SourceFactory source;
    WarehouseFactory warehouse;
    /// This stands in for a warehouse that a dry run must not create.
    WarehouseFactory scratch_warehouse;
    ProgressSink progress;
    std::function<void(const std::string& address, const Binding&)> on_created;
    /// This receives the source's tables that nothing archives, whenever they are listed. It may be empty.
    std::function<void(std::set<std::string>)> on_undescribed_tables;
};

/// Brings the warehouse up to date. A table that fails does not stop the others. This throws only before any table has
/// begun.
std::vector<TableResult> sync(const SyncRequest& request, const SyncPorts& ports);

}  // namespace gmsync
