#include "sinks/parquet/update.hpp"

#include <regex>

#include "messages/sinks.hpp"
#include "sinks/parquet/ddl.hpp"

namespace gmsync::parquet {
namespace {

/// A version goes from the active ones to the retired and to the expired, and a history row from undated to ever later
/// days. If the partitions change in that order, a row leaves one before it arrives in the next.
auto place_in_flow(const ExportPartition& partition) {
    return std::tuple(partition.state == VersionState::Expired, partition);
}

bool is_named_as_ours(const std::string& path) {
    static const std::regex ours(R"(part-\d{5,}(-[0-9a-f]{8})?\.parquet)");
    return std::regex_match(path.substr(path.rfind('/') + 1), ours);
}

class LakeUpdate {
public:
    LakeUpdate(const OpenLake& lake, Feed& feed)
        : lake_(lake),
          feed_(feed),
          dataset_(feed.dataset()),
          old_(read_manifest(lake.store, dataset_.name)),
          present_(lake.store.files_in(dataset_.name)),
          next_{feed.position(), declared_columns(dataset_)},
          // Engines cache a file by its name, so no two contents may share one.
          suffix_(lake.settings.is_of_first_release ? "" : random_hex()) {}

    Delivery run(std::optional<std::int64_t> after_seq) {
        if (!old_ && !present_.empty()) {
            const bool are_ours = std::ranges::all_of(present_, is_named_as_ours);
            throw Error(Fault::Failed,
                        (are_ours ? msg::lake_manifest_missing : msg::lake_holds_foreign_files)(dataset_.name));
        }
        find_strays();
        if (after_seq) next_.files = old_.value().files;
        Delivery delivery{.is_whole = !after_seq};
        const std::set<ExportPartition> partitions = outdated(after_seq);
        std::erase_if(next_.files, [&](const auto& file) { return partitions.contains(file.second.partition); });
        std::vector<std::string> paths;
        for (const ExportPartition& partition : partitions)
            paths.push_back(path_of(file_of(dataset_, partition, suffix_)));
        const std::unique_ptr<Staging> staging = lake_.store.stage(dataset_.name, paths);
        for (const ExportPartition& partition : partitions) delivery.written += stage(*staging, partition);

        const bool has_changes =
            !after_seq || old_->position != next_.position || !partitions.empty() || !strays_.empty();
        if (has_changes) move_in(*staging);
        delivery.warnings = staging->finish(old_ && !after_seq ? OldVersions::Swept : OldVersions::Left);
        if (has_changes) write_manifest(lake_.store, dataset_.name, next_);
        if (lake_.metastore != nullptr) lake_.metastore->declare(dataset_, next_.folders(dataset_));

        for (const auto& file : next_.files) delivery.rows += file.second.rows;
        if (old_ && old_->columns != next_.columns && lake_.metastore == nullptr)
            delivery.warnings.push_back({WarningCode::SchemaChange, msg::lake_columns_changed(dataset_.name)});
        return delivery;
    }

private:
    /// Holds what becomes of one partition's files. A killed export may have left it several.
    struct Replacement {
        std::vector<std::string> old_paths;
        std::optional<std::string> new_path;
    };

    [[nodiscard]] std::string path_of(const std::string& file) const { return dataset_.name + "/" + file; }

    /// A file that the manifest does not list, as after an old copy of the lake was put back, would double its rows.
    void find_strays() {
        for (const std::string& path : present_) {
            const auto listed = old_->files.find(path.substr(dataset_.name.size() + 1));
            if ((listed == old_->files.end() || listed->second.rows == 0) && is_named_as_ours(path))
                strays_.push_back(path);
        }
    }

    std::set<ExportPartition> outdated(std::optional<std::int64_t> after_seq) {
        PartitionCounts exported;
        for (const auto& file : next_.files) exported[file.second.partition] += file.second.rows;
        std::set<ExportPartition> partitions = feed_.outdated(exported, after_seq);
        for (const auto& [file, entry] : next_.files) {
            if (entry.rows > 0 && !present_.contains(path_of(file))) partitions.insert(entry.partition);
        }
        return partitions;
    }

    Replacement& replacement_of(const ExportPartition& partition) { return replacements_[place_in_flow(partition)]; }

    std::int64_t stage(Staging& staging, const ExportPartition& partition) {
        const std::string file = file_of(dataset_, partition, suffix_);
        std::int64_t rows = 0;
        staging.add(path_of(file), [&](const std::filesystem::path& local) {
            rows = lake_.writer.write(local, dataset_.stored_columns(), *feed_.read({partition}));
            return rows > 0;
        });
        next_.files[file] = {partition, rows};
        Replacement& replacement = replacement_of(partition);
        if (rows > 0) replacement.new_path = path_of(file);
        return rows;
    }

    void move_in(Staging& staging) {
        // Should this be stopped, the next export knows every file that may be there, and starts from scratch.
        Manifest interim{{next_.position.origin}, old_ ? old_->columns : next_.columns, next_.files};
        const Manifest old = old_.value_or(Manifest());
        for (const auto& [file, entry] : old.files) {
            const bool is_replaced = replacements_.contains(place_in_flow(entry.partition));
            if (!is_replaced && next_.files.contains(file)) continue;
            // An emptied partition stays listed, so that `--ddl` can drop it.
            if (!is_replaced)
                next_.files.try_emplace(file_of(dataset_, entry.partition, suffix_), Manifest::Entry{entry.partition});
            interim.files.emplace(file, entry);
            if (entry.rows == 0) continue;
            // A file that is gone may have left its folder behind.
            (present_.contains(path_of(file)) ? replacement_of(entry.partition).old_paths : strays_)
                .push_back(path_of(file));
        }
        write_manifest(lake_.store, dataset_.name, interim);
        // A partition without its folder would stop Trino's queries.
        if (lake_.metastore != nullptr) lake_.metastore->drop_emptied_partitions(dataset_, next_.folders(dataset_));
        for (const std::string& path : strays_) staging.remove(path);
        for (const auto& [place, replacement] : replacements_) {
            if (replacement.new_path) continue;
            for (const std::string& path : replacement.old_paths) staging.remove(path);
        }
        for (const auto& [place, replacement] : replacements_) {
            if (replacement.new_path) staging.move_in(*replacement.new_path, replacement.old_paths);
        }
    }

    const OpenLake& lake_;
    Feed& feed_;
    const Dataset& dataset_;
    std::optional<Manifest> old_;
    std::set<std::string> present_;
    std::vector<std::string> strays_;
    Manifest next_;
    std::string suffix_;
    std::map<std::tuple<bool, ExportPartition>, Replacement> replacements_;
};

}  // namespace

Delivery update_dataset(const OpenLake& lake, Feed& feed, std::optional<std::int64_t> after_seq) {
    return LakeUpdate(lake, feed).run(after_seq);
}

}  // namespace gmsync::parquet
