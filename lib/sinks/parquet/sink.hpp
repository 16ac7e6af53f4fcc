#pragma once

#include "model/destination.hpp"
#include "ports/sink.hpp"

namespace gmsync {

/// Until it is opened, it writes nothing and needs no DuckDB.
std::unique_ptr<Sink> make_sink(const LakeEndpoint& endpoint);

}  // namespace gmsync
