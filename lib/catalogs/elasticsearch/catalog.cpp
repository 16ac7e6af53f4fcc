#include "catalogs/elasticsearch/catalog.hpp"

#include <set>

#include "catalogs/elasticsearch/description.hpp"
#include "messages/catalog_services.hpp"
#include "model/batches.hpp"
#include "model/text.hpp"

namespace gmsync::elasticsearch {
namespace {

std::string stamp_of(const Target& target, const std::map<std::string, std::string>& index_stamps) {
    std::string stamps;
    for (const std::string& index : target.indexes) {
        const auto found = index_stamps.find(index);
        if (found == index_stamps.end()) return "";
        stamps += found->second + " ";
    }
    return std::to_string(target.indexes.size()) + ":" + short_hash(stamps) + short_hash("+" + stamps);
}

void add_to(std::optional<std::int64_t>& sum, const std::optional<std::int64_t>& part) {
    if (sum && (!part || __builtin_add_overflow(*sum, *part, &*sum))) sum.reset();
}

std::optional<Statistics> statistics_of(const Target& target, const Shards& shards) {
    Statistics sum{0, 0};
    for (const std::string& index : target.indexes) {
        const auto found = shards.find(index);
        if (found == shards.end()) return std::nullopt;
        for (const auto& shard : found->second) {
            add_to(sum.rows, shard.second.statistics.rows);
            add_to(sum.bytes, shard.second.statistics.bytes);
        }
    }
    return sum;
}

class SearchCatalog final : public Catalog {
public:
    SearchCatalog(const std::string& system, const ServiceAddress& address) : cluster_(system, address) {}

    std::string test_connection() override { return cluster_.product(); }
    std::vector<std::string> databases() override { return {"default"}; }

    std::vector<ListedTable> tables(const std::string& /*database*/) override {
        look();
        // The counts of indexes that are long gone would otherwise pile up.
        std::erase_if(shard_counts_, [&](const auto& index) { return !targets_.contains(index.first); });
        const auto stamps = cluster_.index_stamps();
        std::vector<ListedTable> listed;
        for (const auto& [name, target] : targets_)
            listed.push_back({name, stamp_of(target, stamps), statistics_of(target, shards_)});
        return listed;
    }

    std::vector<CatalogTable> describe(const std::string& /*database*/, std::span<const std::string> tables) override {
        // The server refuses a request's line of more than 4 kB.
        constexpr std::size_t longest_path = 3000;
        look();
        std::vector<CatalogTable> described;
        std::vector<std::string> batch;
        std::size_t path_bytes = 0;
        for (const std::string& name : std::set(tables.begin(), tables.end())) {
            if (!targets_.contains(name)) continue;
            batch.push_back(name);
            path_bytes += http::url_encoded(name).size() + 1;
            if (path_bytes < longest_path) continue;
            describe_batch(std::exchange(batch, {}), described);
            path_bytes = 0;
        }
        if (!batch.empty()) describe_batch(batch, described);
        return described;
    }

    void partitions(const std::string& /*database*/, const std::string& table, const PartitionSink& sink) override {
        if (!targets_.contains(table)) look();
        if (!targets_.contains(table)) throw Error(Fault::Failed, msg::catalog_service_table_unseen(table));
        const Target& target = targets_.at(table);
        if (target.kind == TargetKind::Alias) return;
        std::vector<CatalogPartition> all;
        for (const std::string& index : target.indexes) {
            for (const auto& [number, shard] : shards_of(index, table)) {
                const std::string prefix = target.kind == TargetKind::DataStream ? index + "/" : "";
                all.push_back({prefix + std::to_string(number), "", shard.state, shard.statistics});
            }
        }
        in_batches<CatalogPartition>(all, most_partitions_in_page, sink);
    }

    std::vector<std::string> dropped(const std::string& /*database*/, std::span<const std::string> tables) override {
        const Targets shown = cluster_.targets();
        std::vector<std::string> gone;
        // A listing leaves out what is forbidden without a word. Only a question about one name tells the two apart.
        for (const std::string& table : tables) {
            if (!shown.contains(table) && cluster_.is_absent(table)) gone.push_back(table);
        }
        return gone;
    }

private:
    void look() {
        targets_ = cluster_.targets();
        shards_ = cluster_.shards();
    }

    /// Halves a batch that is refused, so that one index cannot hide the others.
    void describe_batch(std::span<const std::string> names, std::vector<CatalogTable>& described) {
        const auto definitions = cluster_.definitions(names);
        if (!definitions) {
            if (names.size() == 1) return;
            describe_batch(names.first(names.size() / 2), described);
            return describe_batch(names.subspan(names.size() / 2), described);
        }
        note_shard_counts(*definitions);
        for (const std::string& name : names) {
            const Target& target = targets_.at(name);
            std::optional<CatalogTable> table = describe_target(name, target, *definitions);
            if (!table) continue;
            table->statistics = statistics_of(target, shards_).value_or(Statistics());
            described.push_back(std::move(*table));
        }
    }

    /// An account that may not monitor the cluster still learns from the settings which shards there are.
    void note_shard_counts(const service::Json& definitions) {
        constexpr std::int64_t most_shards = 65'536;
        for (const auto& index : definitions.items()) {
            const auto count = service::number_of(service::member(index.value(), "settings"), "index.number_of_shards");
            if (count && *count <= most_shards) shard_counts_[index.key()] = *count;
        }
    }

    std::map<std::int64_t, Shard> shards_of(const std::string& index, const std::string& table) {
        if (const auto found = shards_.find(index); found != shards_.end()) return found->second;
        if (!shard_counts_.contains(index)) {
            if (const auto definitions = cluster_.definitions({&table, 1})) note_shard_counts(*definitions);
        }
        if (!shard_counts_.contains(index)) throw Error(Fault::Failed, msg::catalog_service_table_unseen(table));
        std::map<std::int64_t, Shard> shards;
        for (std::int64_t number = 0; number < shard_counts_.at(index); ++number) shards[number] = {};
        return shards;
    }

    Cluster cluster_;
    // These are as of the last listing or description, so that partitions() costs no call for each table.
    Targets targets_;
    Shards shards_;
    std::map<std::string, std::int64_t> shard_counts_;
};

}  // namespace
}  // namespace gmsync::elasticsearch

namespace gmsync {

std::unique_ptr<Catalog> make_elasticsearch_catalog(const CatalogSystem& system) {
    const auto* address = std::get_if<ServiceAddress>(&system.location);
    if (address == nullptr)
        throw Error(Fault::Usage, msg::catalog_service_url_expected(system.name, "elasticsearch://host:9200"));
    return std::make_unique<elasticsearch::SearchCatalog>(system.name, *address);
}

}  // namespace gmsync
