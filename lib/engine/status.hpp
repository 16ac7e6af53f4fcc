#pragma once

#include "engine/audit_scope.hpp"
#include "model/table_status.hpp"

namespace gmsync {

/// Of the chosen tables that the warehouse has tried to sync.
WarehouseStatus status(const AuditRequest& request, Warehouse& warehouse, Instant now, std::optional<Duration> max_lag);

}  // namespace gmsync
