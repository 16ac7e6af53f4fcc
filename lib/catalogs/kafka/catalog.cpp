#include "catalogs/kafka/catalog.hpp"

#include <fmt/format.h>

#include "catalogs/kafka/cluster.hpp"
#include "catalogs/kafka/schema_columns.hpp"
#include "catalogs/parameters.hpp"
#include "messages/catalog_services.hpp"
#include "model/batches.hpp"

namespace gmsync::kafka {
namespace {

using Schemas = std::map<std::string, std::optional<RegisteredSchema>>;

/// librdkafka does not report the brokers' flag for internal topics, and the Schema Registry's topic lacks it anyway.
bool is_internal(const std::string& topic) {
    return topic.starts_with("__") || topic.starts_with("_confluent") || topic == "_schemas";
}

/// Compaction and transactions leave holes between the offsets, so this is an upper bound.
std::optional<std::int64_t> messages_in(const TopicPartition& partition) {
    if (!partition.first_offset || !partition.end_offset) return std::nullopt;
    return std::max<std::int64_t>(*partition.end_offset - *partition.first_offset, 0);
}

std::optional<std::int64_t> messages_in(const std::vector<TopicPartition>& partitions) {
    std::int64_t sum = 0;
    for (const TopicPartition& partition : partitions) {
        const auto messages = messages_in(partition);
        if (!messages || __builtin_add_overflow(sum, *messages, &sum)) return std::nullopt;
    }
    return sum;
}

CatalogPartition described(const TopicPartition& partition) {
    // An election of a preferred leader reorders the replicas, and changes nothing.
    const std::set replicas(partition.replicas.begin(), partition.replicas.end());
    const auto messages = messages_in(partition);
    return {std::to_string(partition.id),
            fmt::format("replicas={}", fmt::join(replicas, ",")),
            messages ? fmt::format("offsets={}..{}", *partition.first_offset, *partition.end_offset) : "",
            {.rows = messages}};
}

class KafkaCatalog final : public Catalog {
public:
    KafkaCatalog(const CatalogSystem& system, const KafkaEndpoint& endpoint) : cluster_(system.name, endpoint) {
        if (!system.schema_registry) return;
        require_known_parameters(system.name, *system.schema_registry, {});
        registry_.emplace(*system.schema_registry);
    }

    std::string test_connection() override {
        cluster_.topics();
        if (registry_) registry_->subjects();
        // The protocol tells no version.
        return registry_ ? "Kafka + Schema Registry" : "Kafka";
    }

    std::vector<std::string> databases() override { return {"default"}; }

    std::vector<ListedTable> tables(const std::string& /*database*/) override {
        described_.clear();
        std::vector<ListedTable> listed;
        for (const auto& topic : cluster_.topics()) {
            if (!is_internal(topic.first)) listed.push_back({topic.first});
        }
        return listed;
    }

    std::vector<CatalogTable> describe(const std::string& /*database*/, std::span<const std::string> tables) override {
        described_ = topics_among(tables);
        if (described_.empty()) return {};
        std::vector<std::string> names;
        std::set<std::string> subjects;
        for (const auto& topic : described_) {
            names.push_back(topic.first);
            subjects.insert({topic.first + "-key", topic.first + "-value"});
        }
        const auto settings = cluster_.settings(names);
        const Schemas schemas = registry_ ? registry_->latest(subjects) : Schemas();
        std::vector<CatalogTable> all;
        for (const auto& [name, partitions] : described_) {
            CatalogTable table{
                .name = name, .type = "topic", .statistics = {messages_in(partitions)}, .is_partitioned = true};
            if (settings) {
                const auto found = settings->find(name);
                if (found == settings->end() || !is_final(found->second.error)) continue;
                table.properties = found->second.values;
            }
            if (add_columns(table, schemas)) all.push_back(std::move(table));
        }
        return all;
    }

    void partitions(const std::string& /*database*/, const std::string& table, const PartitionSink& sink) override {
        auto topic = described_.extract(table);
        if (!topic) topic = topics_among({&table, 1}).extract(table);
        if (!topic) throw Error(Fault::Failed, msg::catalog_service_table_unseen(table));
        std::vector<CatalogPartition> all;
        for (const TopicPartition& partition : topic.mapped()) all.push_back(described(partition));
        in_batches<CatalogPartition>(all, most_partitions_in_page, sink);
    }

    std::vector<std::string> dropped(const std::string& /*database*/, std::span<const std::string> tables) override {
        const Topics shown = cluster_.topics();
        std::set<std::string> missing;
        for (const std::string& table : tables) {
            if (!table.empty() && !shown.contains(table)) missing.insert(table);
        }
        return cluster_.absent(std::vector(missing.begin(), missing.end()));
    }

private:
    /// After any other error the settings would only seem to have been removed.
    static bool is_final(rd_kafka_resp_err_t error) {
        return error == RD_KAFKA_RESP_ERR_NO_ERROR || error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED;
    }

    Topics topics_among(std::span<const std::string> names) {
        const std::set wanted(names.begin(), names.end());
        Topics topics = cluster_.topics();
        std::erase_if(topics, [&](const auto& topic) {
            return !wanted.contains(topic.first) || is_internal(topic.first) || topic.second.empty();
        });
        cluster_.add_offsets(topics);
        return topics;
    }

    /// Returns false if a schema cannot be read.
    bool add_columns(CatalogTable& table, const Schemas& schemas) {
        service::ColumnList columns;
        for (const std::string part : {"key", "value"}) {
            const auto found = schemas.find(table.name + "-" + part);
            if (found == schemas.end()) continue;
            if (!found->second) return false;
            const RegisteredSchema& schema = *found->second;
            table.properties[part + ".format"] = schema.format;
            const bool is_avro = schema.format == "AVRO";
            if (!is_avro && schema.format != "JSON") continue;
            const auto parsed = service::parse_bounded(schema.text);
            if (!parsed) return false;
            const SchemaPlace place{part == "key" ? "_key" : "", "_" + part};
            try {
                (is_avro ? add_avro_columns : add_json_schema_columns)(*parsed, registry_->referred_to_by(schema),
                                                                       place, columns);
            } catch (const service::UnreadableSchema&) {
                return false;
            }
            if (part == "value") table.comment = service::text_of(*parsed, is_avro ? "doc" : "description");
        }
        table.columns = std::move(columns).take();
        return true;
    }

    Cluster cluster_;
    std::optional<Registry> registry_;
    /// One call has read the offsets of all these, so partitions() takes each from here once.
    Topics described_;
};

}  // namespace
}  // namespace gmsync::kafka

namespace gmsync {

std::unique_ptr<Catalog> make_kafka_catalog(const CatalogSystem& system) {
    const auto* endpoint = std::get_if<KafkaEndpoint>(&system.location);
    if (endpoint == nullptr)
        throw Error(Fault::Usage, msg::catalog_service_url_expected(system.name, "kafka://host:9092"));
    return std::make_unique<kafka::KafkaCatalog>(system, *endpoint);
}

}  // namespace gmsync
