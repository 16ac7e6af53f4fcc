#pragma once

#include "model/destination.hpp"
#include "model/observer.hpp"
#include "ports/sink.hpp"

namespace gmsync {

std::unique_ptr<Sink> make_sink(const ClickhouseEndpoint& endpoint, SqlTrace trace);

}  // namespace gmsync
