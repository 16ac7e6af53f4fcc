#pragma once

#include "model/dataset.hpp"
#include "sinks/clickhouse/cluster.hpp"

// Each server keeps in `_gm_exports` how far its share of each dataset has got, so one that was emptied or added shows.
namespace gmsync::clickhouse {

/// And the database.
void create_positions(Cluster& cluster);

std::optional<ExportPosition> read_position(const Cluster& cluster, Node& node, std::size_t shard,
                                            const std::string& dataset);
/// That of the server which is furthest behind; none if no server has any.
std::optional<ExportPosition> read_position(Cluster& cluster, const std::string& dataset);
void write_position(Cluster& cluster, const std::string& dataset, const ExportPosition& position, std::int64_t rows);
/// How many rows the whole cluster had when its position was written.
std::int64_t read_row_count(Cluster& cluster, const std::string& dataset);

}  // namespace gmsync::clickhouse
