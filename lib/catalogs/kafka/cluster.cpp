#include "catalogs/kafka/cluster.hpp"

#include <array>

#include "db/service/web_service.hpp"
#include "messages/catalog_services.hpp"
#include "model/text.hpp"

namespace gmsync::kafka {
namespace {

using PartitionList = Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;

std::vector<TopicPartition> partitions_in(const rd_kafka_metadata_topic_t& topic) {
    std::vector<TopicPartition> partitions;
    if (topic.err != RD_KAFKA_RESP_ERR_NO_ERROR) return partitions;
    for (const auto& partition : std::span(topic.partitions, topic.partition_cnt)) {
        partitions.push_back(
            {partition.id, partition.leader >= 0, {partition.replicas, partition.replicas + partition.replica_cnt}});
    }
    std::ranges::sort(partitions, {}, &TopicPartition::id);
    return partitions;
}

TopicSettings settings_in(const rd_kafka_ConfigResource_t* resource) {
    constexpr std::array<std::string_view, 3> wanted{"cleanup.policy", "retention.bytes", "retention.ms"};
    TopicSettings settings{rd_kafka_ConfigResource_error(resource)};
    std::size_t count = 0;
    const rd_kafka_ConfigEntry_t** entries = rd_kafka_ConfigResource_configs(resource, &count);
    for (const rd_kafka_ConfigEntry_t* entry : std::span(entries, count)) {
        const char* name = rd_kafka_ConfigEntry_name(entry);
        const char* value = rd_kafka_ConfigEntry_value(entry);
        if (value != nullptr && std::ranges::count(wanted, name) > 0) settings.values[name] = service::excerpt(value);
    }
    return settings;
}

}  // namespace

Cluster::Cluster(std::string system, KafkaEndpoint endpoint)
    : system_(std::move(system)), endpoint_(std::move(endpoint)) {
    auto& properties = endpoint_.properties;
    properties.insert({{"client.id", "gmsync"}, {"socket.timeout.ms", "30000"}});
    properties["bootstrap.servers"] = endpoint_.brokers;
    properties["allow.auto.create.topics"] = "false";
    properties["topic.metadata.refresh.interval.ms"] = "-1";
    static_cast<void>(configuration());
    timeout_ms_ = parse_number<int>(properties.at("socket.timeout.ms")).value_or(30'000);
}

Configuration Cluster::configuration() const {
    return configure(endpoint_.properties,
                     [&](const char* cause) { return msg::kafka_setting_refused(system_, cause); });
}

rd_kafka_t* Cluster::client() {
    if (client_ && !is_broken_) {
        // Errors queue up until they are served.
        rd_kafka_poll(client_.get(), 0);
        return client_.get();
    }
    client_.reset();
    last_error_.clear();
    are_all_down_ = is_login_refused_ = is_broken_ = false;
    Configuration settings = configuration();
    rd_kafka_conf_set_opaque(settings.get(), this);
    rd_kafka_conf_set_error_cb(settings.get(), [](rd_kafka_t*, int code, const char* reason, void* opaque) {
        Cluster& self = *static_cast<Cluster*>(opaque);
        if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {
            self.are_all_down_ = true;
        } else if (!self.is_login_refused_) {
            self.last_error_ = reason;
            self.is_login_refused_ = code == RD_KAFKA_RESP_ERR__AUTHENTICATION;
        }
    });
    // Older versions of librdkafka heed `allow.auto.create.topics` only in a consumer.
    client_ = start_client(RD_KAFKA_CONSUMER, std::move(settings),
                           [&](const char* cause) { return msg::kafka_setting_refused(system_, cause); });
    // One long wait would sit out the whole timeout, even when every broker has refused the connection.
    for (int wait_ms = 250, waited_ms = 0;; waited_ms += wait_ms, wait_ms *= 2) {
        const rd_kafka_metadata_t* answer = nullptr;
        const auto code =
            rd_kafka_metadata(client_.get(), 0, nullptr, &answer, std::min(wait_ms, timeout_ms_ - waited_ms));
        const Metadata brokers(answer);
        if (code == RD_KAFKA_RESP_ERR_NO_ERROR && brokers->broker_cnt > 0) {
            live_broker_ = brokers->brokers[0].id;
            return client_.get();
        }
        rd_kafka_poll(client_.get(), 0);
        if (are_all_down_ || is_login_refused_ || waited_ms + wait_ms >= timeout_ms_) fail(code);
    }
}

void Cluster::fail(rd_kafka_resp_err_t code) {
    rd_kafka_poll(client_.get(), 0);
    // The client is replaced only at the next call, since the caller's objects must be destroyed before it.
    is_broken_ = true;
    const std::string cause = service::excerpt(last_error_.empty() ? rd_kafka_err2str(code) : last_error_);
    const std::string address = "kafka://" + endpoint_.brokers;
    if (is_login_refused_)
        throw Error(Fault::Failed,
                    with_scram_advice(msg::catalog_service_denied(address, cause), endpoint_.properties));
    throw Error(Fault::Unreachable, msg::kafka_unreachable(address, cause));
}

Cluster::Metadata Cluster::metadata(rd_kafka_topic_t* only_topic) {
    const rd_kafka_metadata_t* answer = nullptr;
    const auto code = rd_kafka_metadata(client(), only_topic == nullptr ? 1 : 0, only_topic, &answer, timeout_ms_);
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR) fail(code);
    return Metadata(answer);
}

Topics Cluster::topics() {
    const Metadata all = metadata(nullptr);
    Topics topics;
    for (const auto& topic : std::span(all->topics, all->topic_cnt)) {
        if (is_utf8(topic.topic)) topics[topic.topic] = partitions_in(topic);
    }
    return topics;
}

void Cluster::read_offsets(Topics& topics, std::int64_t which, std::optional<std::int64_t> TopicPartition::*offset) {
    const PartitionList list(rd_kafka_topic_partition_list_new(1));
    for (const auto& [name, partitions] : topics) {
        for (const TopicPartition& partition : partitions) {
            if (partition.has_leader)
                rd_kafka_topic_partition_list_add(list.get(), name.c_str(), partition.id)->offset = which;
        }
    }
    if (list->cnt == 0) return;
    // In place of a time, the protocol takes the marks for a log's two ends. Each leader gets one request.
    rd_kafka_offsets_for_times(client(), list.get(), timeout_ms_);
    for (const auto& answer : std::span(list->elems, list->cnt)) {
        const auto topic = topics.find(answer.topic);
        if (answer.err != RD_KAFKA_RESP_ERR_NO_ERROR || answer.offset < 0 || topic == topics.end()) continue;
        const auto partition = std::ranges::lower_bound(topic->second, answer.partition, {}, &TopicPartition::id);
        if (partition != topic->second.end()) (*partition).*offset = answer.offset;
    }
}

void Cluster::add_offsets(Topics& topics) {
    read_offsets(topics, RD_KAFKA_OFFSET_BEGINNING, &TopicPartition::first_offset);
    read_offsets(topics, RD_KAFKA_OFFSET_END, &TopicPartition::end_offset);
}

std::optional<std::map<std::string, TopicSettings>> Cluster::settings(std::span<const std::string> topics) {
    std::map<std::string, TopicSettings> settings;
    if (topics.empty()) return settings;
    std::vector<Owned<rd_kafka_ConfigResource_t, rd_kafka_ConfigResource_destroy>> owned;
    std::vector<rd_kafka_ConfigResource_t*> resources;
    for (const std::string& topic : topics)
        resources.push_back(
            owned.emplace_back(rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic.c_str())).get());
    rd_kafka_t* handle = client();
    const Owned<rd_kafka_queue_t, rd_kafka_queue_destroy> queue(rd_kafka_queue_new(handle));
    // Any broker knows a topic's settings, and librdkafka would wait for a controller that it may never reach.
    const Owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy> options(
        rd_kafka_AdminOptions_new(handle, RD_KAFKA_ADMIN_OP_DESCRIBECONFIGS));
    rd_kafka_AdminOptions_set_broker(options.get(), live_broker_, nullptr, 0);
    rd_kafka_DescribeConfigs(handle, resources.data(), resources.size(), options.get(), queue.get());
    // The request ends by itself after `socket.timeout.ms`.
    const Owned<rd_kafka_event_t, rd_kafka_event_destroy> event(rd_kafka_queue_poll(queue.get(), 2 * timeout_ms_));
    const auto code = event ? rd_kafka_event_error(event.get()) : RD_KAFKA_RESP_ERR__TIMED_OUT;
    if (code == RD_KAFKA_RESP_ERR__UNSUPPORTED_FEATURE) return std::nullopt;
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR) fail(code);
    std::size_t count = 0;
    const auto** answers =
        rd_kafka_DescribeConfigs_result_resources(rd_kafka_event_DescribeConfigs_result(event.get()), &count);
    for (const rd_kafka_ConfigResource_t* answer : std::span(answers, count)) {
        if (answer != nullptr) settings[rd_kafka_ConfigResource_name(answer)] = settings_in(answer);
    }
    return settings;
}

std::vector<std::string> Cluster::absent(std::span<const std::string> topics) {
    std::vector<std::string> gone;
    // A broker older than 0.11 creates a topic when it is asked about one, so it is not asked.
    const auto answers = settings(topics);
    if (!answers) return gone;
    for (const auto& [name, answer] : *answers) {
        rd_kafka_resp_err_t code = answer.error;
        if (code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) {
            // The account may have the right to see the topic, and not its settings.
            const Owned<rd_kafka_topic_t, rd_kafka_topic_destroy> topic(
                rd_kafka_topic_new(client(), name.c_str(), nullptr));
            if (!topic) continue;
            const Metadata one = metadata(topic.get());
            if (one->topic_cnt == 1) code = one->topics[0].err;
        }
        if (code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) gone.push_back(name);
    }
    return gone;
}

}  // namespace gmsync::kafka
