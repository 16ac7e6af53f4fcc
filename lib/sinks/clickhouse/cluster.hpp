#pragma once

#include <functional>

#include "sinks/clickhouse/node.hpp"

namespace gmsync::clickhouse {

/// Of a server: year and month, as in 18.16.
using ServerVersion = std::pair<int, int>;

/// Every server of a destination. gmsync talks to each itself, so that it needs no ZooKeeper and knows that rows are
/// stored. A single server is a cluster of one shard.
struct Cluster {
    std::string name;  ///< empty for a single server
    std::string database;
    std::vector<std::vector<Node>> shards;  ///< each is its replicas
    ServerVersion oldest;

    /// As SQL.
    [[nodiscard]] std::string table(const std::string& table_name) const {
        return quoted_name(database) + "." + quoted_name(table_name);
    }
    void for_each_node(const std::function<void(Node&, std::size_t shard)>& visit);
    void execute(const std::string& statement);
};

/// Throws Fault::Usage unless the URL leads to each server of its cluster, once.
Cluster find_cluster(const ClickhouseEndpoint& endpoint, const SqlTrace& trace);

}  // namespace gmsync::clickhouse
