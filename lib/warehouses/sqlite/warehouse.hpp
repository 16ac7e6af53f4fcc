#pragma once

#include "model/endpoint.hpp"
#include "model/observer.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// The file is opened when it is first used. The path `:memory:` makes a warehouse that leaves no trace.
std::unique_ptr<Warehouse> make_warehouse(const SqliteEndpoint& endpoint, SqlTrace trace);

}  // namespace gmsync
