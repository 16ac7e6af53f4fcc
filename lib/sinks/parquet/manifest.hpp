#pragma once

#include "model/dataset.hpp"
#include "sinks/parquet/store.hpp"

namespace gmsync::parquet {

/// Tells of each partition's folder whether it has any rows.
using PartitionFolders = std::map<std::string, bool>;

/// A manifest records what the lake holds of one dataset, so that the next export writes only what changed.
struct Manifest {
    struct Entry {
        ExportPartition partition;
        std::int64_t rows = 0;  ///< is 0 for a partition that has no file
    };

    ExportPosition position;
    std::string columns;                 ///< are spelled as an external table has to declare them
    std::map<std::string, Entry> files;  ///< are keyed by their paths in the dataset's folder

    [[nodiscard]] PartitionFolders folders(const Dataset& dataset) const;
};

/// A lake remembers these, for all its datasets.
struct LakeSettings {
    /// 1.0.0 made the lake, so its files keep their names, and `--daily` repeats its history tables.
    bool is_of_first_release = false;
    LakeTypes types = LakeTypes::Exact;
    std::string id;        ///< marks its tables in a metastore, whatever its address
    std::string location;  ///< is the last `--location`, if there was one

    bool operator==(const LakeSettings&) const = default;
};

/// Returns the partition's folder, such as `dp=EXPIRED/dt=2026-03-01`, which is also its name in a metastore.
std::string folder_of(const Dataset& dataset, const ExportPartition& partition);
/// Returns its file's path in the dataset's folder, such as `dt=2026-03-01/part-00000-SUFFIX.parquet`.
std::string file_of(const Dataset& dataset, const ExportPartition& partition, const std::string& suffix);

/// Gives eight random hex digits.
std::string random_hex();
std::vector<std::string> datasets_in(Store& store);

// Those that read return nothing if there is no such file.
std::optional<Manifest> read_manifest(Store& store, const std::string& dataset);
void write_manifest(Store& store, const std::string& dataset, const Manifest& manifest);
std::optional<LakeSettings> read_settings(Store& store);
void write_settings(Store& store, const LakeSettings& settings);

}  // namespace gmsync::parquet
