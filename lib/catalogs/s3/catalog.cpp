#include "catalogs/s3/catalog.hpp"

#include <set>

#include "catalogs/parameters.hpp"
#include "catalogs/s3/description.hpp"
#include "messages/catalog_services.hpp"

namespace gmsync::s3 {
namespace {

/// Turns files, in the order of their keys, into pages of partitions.
class PartitionPager {
public:
    PartitionPager(std::string folder_url, const PartitionSink& sink)
        : folder_url_(std::move(folder_url)), sink_(sink) {}

    void add(const std::string& partition, std::int64_t bytes) {
        while (!open_.empty() && !(partition + "/").starts_with(open_.back().name + "/")) close_innermost();
        if (open_.empty() || open_.back().name != partition)
            open_.push_back({partition, folder_url_ + partition, "", {.bytes = 0}});
        auto& sum = open_.back().statistics.bytes;
        sum = saturated_sum(*sum, bytes);
    }

    void finish() {
        while (!open_.empty()) close_innermost();
        if (!page_.empty()) sink_(page_);
    }

private:
    void close_innermost() {
        page_.push_back(std::move(open_.back()));
        open_.pop_back();
        if (page_.size() == most_partitions_in_page) sink_(std::exchange(page_, {}));
    }

    std::string folder_url_;
    const PartitionSink& sink_;
    /// The files of `a=1` may come both before and after those of `a=1/b=2`.
    std::vector<CatalogPartition> open_;
    std::vector<CatalogPartition> page_;
};

class BucketCatalog final : public Catalog {
public:
    BucketCatalog(std::string system, const Location& location)
        : system_(std::move(system)), name_(location.bucket), prefix_(location.prefix), bucket_(location) {}

    std::string test_connection() override {
        bucket_.test_listing(prefix_);
        return "S3";
    }

    std::vector<std::string> databases() override { return {name_}; }

    std::vector<ListedTable> tables(const std::string& /*database*/) override {
        constexpr std::size_t most_tables = 100'000;
        std::map<std::string, Folder> folders;
        for_each_file(prefix_, [&](const Object& object, const DataFile& file) {
            folders[file.table].add(object, file);
            if (folders.size() > most_tables)
                throw Error(Fault::Failed, msg::s3_too_many_folders(system_, most_tables));
        });
        std::vector<ListedTable> listed;
        for (const auto& [name, folder] : folders)
            listed.push_back({name, folder.stamp(), Statistics{.bytes = folder.bytes()}});
        return listed;
    }

    std::vector<CatalogTable> describe(const std::string& /*database*/, std::span<const std::string> tables) override {
        // A few tables are listed one by one, so that a change to one does not cost a listing of all.
        constexpr std::size_t most_listed_singly = 16;
        const std::set wanted(tables.begin(), tables.end());
        std::map<std::string, Folder> folders;
        const auto gather = [&](const std::string& prefix, const std::set<std::string>& names) {
            for_each_file(prefix, [&](const Object& object, const DataFile& file) {
                if (names.contains(file.table)) folders[file.table].add(object, file);
            });
        };
        if (wanted.size() > most_listed_singly) {
            gather(common_prefix(wanted), wanted);
        } else {
            for (const std::string& table : wanted) {
                if (can_be_folder(table)) gather(prefix_of(table), {table});
            }
        }
        std::vector<CatalogTable> described;
        for (const auto& [name, folder] : folders) {
            if (auto table = describe_folder(bucket_, name, folder)) described.push_back(std::move(*table));
        }
        return described;
    }

    void partitions(const std::string& /*database*/, const std::string& table, const PartitionSink& sink) override {
        PartitionPager pager("s3://" + name_ + "/" + prefix_of(table), sink);
        for_each_file(prefix_of(table), [&](const Object& object, const DataFile& file) {
            if (file.table == table && !file.partition.empty()) pager.add(file.partition, object.bytes);
        });
        pager.finish();
    }

    std::vector<std::string> dropped(const std::string& database, std::span<const std::string> tables) override {
        std::vector<std::string> gone;
        // The URL may once have named another bucket, and this one cannot show that its tables are gone.
        if (database != name_) return gone;
        // Each folder is asked for by its own name, since a policy may forbid just that.
        for (const std::string& table : tables) {
            if (can_be_folder(table) && bucket_.may_list(prefix_of(table)) && !has_files(table)) gone.push_back(table);
        }
        return gone;
    }

private:
    /// A hint may name anything, and some servers refuse to list a prefix such as `../`.
    static bool can_be_folder(const std::string& table) {
        const auto file = data_file_at(table + "/file", 1);
        return table == root_table || (file && file->table == table);
    }

    [[nodiscard]] std::string prefix_of(const std::string& table) const {
        return table == root_table ? prefix_ : prefix_ + table + "/";
    }

    [[nodiscard]] std::string common_prefix(const std::set<std::string>& tables) const {
        std::optional<std::string> common;
        for (const std::string& table : tables) {
            if (!can_be_folder(table)) continue;
            const std::string prefix = prefix_of(table);
            if (!common) common = prefix;
            common->erase(std::ranges::mismatch(*common, prefix).in1, common->end());
        }
        return common ? common->substr(0, common->rfind('/') + 1) : prefix_;
    }

    void for_each_file(const std::string& prefix, const std::function<void(const Object&, const DataFile&)>& visit) {
        bucket_.list(prefix, [&](const Object& object) {
            if (const auto file = data_file_at(std::string_view(object.key).substr(prefix_.size()), object.bytes))
                visit(object, *file);
        });
    }

    /// A table that a job is overwriting has only staged files for a while.
    bool has_files(const std::string& table) {
        const std::string prefix = prefix_of(table);
        bool is_found = false;
        bucket_.list(prefix, [&](const Object& object) {
            const std::string_view key = object.key;
            const auto file = data_file_at(key.substr(prefix_.size()), object.bytes);
            is_found = is_found || (file && file->table == table) || is_staged(key.substr(prefix.size()));
        });
        return is_found;
    }

    std::string system_;
    std::string name_;
    std::string prefix_;
    Bucket bucket_;
};

}  // namespace
}  // namespace gmsync::s3

namespace gmsync {

std::unique_ptr<Catalog> make_s3_catalog(const CatalogSystem& system) {
    const auto* address = std::get_if<ServiceAddress>(&system.location);
    if (address == nullptr)
        throw Error(Fault::Usage, msg::catalog_service_url_expected(system.name, "s3://bucket/prefix"));
    require_known_parameters(system.name, *address, s3_parameters());
    return std::make_unique<s3::BucketCatalog>(system.name, s3::locate(*address, system.name, s3::process_variable));
}

}  // namespace gmsync
