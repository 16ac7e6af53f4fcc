#pragma once

#include <functional>
#include <memory>
#include <set>

#include "model/destination.hpp"
#include "model/run_result.hpp"

// All paths here are relative to the lake.
namespace gmsync::parquet {

/// Hive and Spark pass over a folder whose name begins with `_`.
inline const std::string own_folder = "_gmsync";

/// A bucket may still have versions of a dataset's files that an earlier export was not allowed to delete.
enum class OldVersions { Left, Swept };

/// Holds one dataset's new files where no reader sees them. Files that were not moved in are deleted, at the latest by
/// the dataset's next Staging.
class Staging {
public:
    virtual ~Staging() = default;

    /// `write` makes a local file, and returns false if it had no rows to make one of.
    virtual void add(const std::string& path, const std::function<bool(const std::filesystem::path&)>& write) = 0;
    /// Puts a file that was added in the place of the old ones, and at no moment shows it beside them.
    virtual void move_in(const std::string& path, const std::vector<std::string>& old_paths) = 0;
    virtual void remove(const std::string& path) = 0;
    /// Returns once the moves and removals are safe from a power cut.
    virtual std::vector<Warning> finish(OldVersions old_versions) = 0;
};

/// A store is the folder or the bucket that holds a lake.
class Store {
public:
    virtual ~Store() = default;

    /// Gives the lake's URL as Hadoop spells it.
    [[nodiscard]] virtual std::string location() const = 0;
    /// Makes the lake if there is none, and throws if it cannot be used.
    virtual void open() = 0;
    virtual std::optional<std::string> read(const std::string& path) = 0;
    /// A reader sees either the old content or the new.
    virtual void write(const std::string& path, const std::string& content) = 0;
    /// Lists the files in a folder and below it.
    virtual std::set<std::string> files_in(const std::string& folder) = 0;
    /// No other paths than these will be added.
    virtual std::unique_ptr<Staging> stage(const std::string& dataset, const std::vector<std::string>& paths) = 0;
};

std::unique_ptr<Store> make_store(const std::filesystem::path& folder);
std::unique_ptr<Store> make_store(const ServiceAddress& bucket);

}  // namespace gmsync::parquet
