#pragma once

#include "model/endpoint.hpp"
#include "model/observer.hpp"
#include "ports/source.hpp"

namespace gmsync {

/// Connects on first use. With a `product`, it takes the server for that, whatever its driver says.
std::unique_ptr<Source> make_source(const OdbcEndpoint& endpoint, SqlTrace trace, std::string product = "");

}  // namespace gmsync
