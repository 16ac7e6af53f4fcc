#pragma once

#include "ports/sink.hpp"
#include "sinks/clickhouse/cluster.hpp"

namespace gmsync::clickhouse {

/// As Sink::update(). A dataset that its changes do not make right is written again from scratch.
Delivery update_dataset(Cluster& cluster, Feed& feed, std::optional<std::int64_t> after_seq);

}  // namespace gmsync::clickhouse
