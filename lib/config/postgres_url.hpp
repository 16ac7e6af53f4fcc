#pragma once

#include "config/place.hpp"
#include "config/url.hpp"
#include "model/endpoint.hpp"

namespace gmsync {

/// Throws Fault::Usage.
PostgresEndpoint postgres_endpoint(const ServerUrl& url, const Place& place);

}  // namespace gmsync
