#pragma once

#include "model/endpoint.hpp"
#include "model/observer.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// It connects when it is first used.
std::unique_ptr<Warehouse> make_warehouse(const PostgresEndpoint& endpoint, SqlTrace trace);

}  // namespace gmsync
