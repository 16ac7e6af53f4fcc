#pragma once

#include "engine/catalog/system_comparison.hpp"

namespace gmsync {

struct CollectRequest {
    std::vector<CatalogSystem> systems;
    Depth depth = Depth::Changed;
    bool accept_source = false;  ///< a system at a new address may lack tables that it had
    std::size_t jobs = 4;
    std::string prefix;
    /// A warehouse that exists must have this zone.
    std::optional<Zone> timezone;
    Duration lock_wait = std::chrono::minutes(5);
    RetryPauses retry_pauses = usual_retry_pauses;
};

struct CatalogPorts {
    CatalogFactory catalog;
    WarehouseFactory warehouse;
    /// Throws if no warehouse may be created there.
    std::function<Zone()> zone_for_new_warehouse;
    std::function<void(const std::string& address, const Binding&)> on_created;
};

/// Only tests each system's connection.
std::vector<SystemResult> test_connections(const CollectRequest& request, const CatalogPorts& ports);

/// Brings the catalog up to date. A system that fails stops no other. This throws only before any has begun.
std::vector<SystemResult> collect(CollectRequest request, const CatalogPorts& ports);

// `catalog watch` is made of these two.

/// Creates the warehouse if there is none, and refuses one in which the catalog cannot be kept.
/// Returns the depth that its next collection needs.
Depth prepare_warehouse(const CollectRequest& request, const CatalogPorts& ports);
/// Looks where the hints point, and stores what has changed. It never throws.
SystemResult collect_system(const CatalogSystem& system, Catalog& catalog, std::span<const ChangeHint> hints,
                            const CollectRequest& request, const CatalogPorts& ports);

}  // namespace gmsync
