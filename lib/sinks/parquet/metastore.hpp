#pragma once

#include <memory>
#include <set>

#include "model/dataset.hpp"
#include "model/service_address.hpp"
#include "sinks/parquet/manifest.hpp"

namespace gmsync::hive {
class ThriftClient;
}

namespace gmsync::parquet {

/// Keeps a lake's external tables in one database of a Hive Metastore. It changes only those that it has made for this
/// lake, and never has the metastore delete a file.
class Metastore {
public:
    /// Creates the database if there is none. `lake` is the lake's id, and `location` its URL for the cluster.
    Metastore(const ServiceAddress& address, std::string lake, std::string location);
    ~Metastore();

    void drop_emptied_partitions(const Dataset& dataset, const PartitionFolders& folders);
    /// Makes the table and its partitions fit the dataset. Throws if the name is taken.
    void declare(const Dataset& dataset, const PartitionFolders& folders);

private:
    enum class Standing { Missing, Foreign, Outdated, Current };

    Standing standing_of(const Dataset& dataset);
    [[nodiscard]] std::string definition_of(const Dataset& dataset) const;
    void create_table(const Dataset& dataset);
    /// Returns the names of those that it has kept.
    std::set<std::string> keep_partitions(const Dataset& dataset, const PartitionFolders& folders);
    void add_partitions(const Dataset& dataset, std::span<const std::string> folders);

    std::unique_ptr<hive::ThriftClient> client_;
    std::string database_;
    std::string owner_;
    std::string lake_;
    std::string location_;
};

}  // namespace gmsync::parquet
