#pragma once

#include "db/hive/thrift_client.hpp"
#include "ports/catalog.hpp"

namespace gmsync::hive {

/// Hands over a table's partitions in the order of their names. Returns false if there were none, or if some of the
/// last page had vanished. A dropped table looks the same, so the caller has to check for one.
bool read_partitions(ThriftClient& client, const std::string& database, const std::string& table,
                     const PartitionSink& sink);

}  // namespace gmsync::hive
