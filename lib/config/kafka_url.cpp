#include "config/kafka_url.hpp"

#include "config/environment.hpp"
#include "config/url.hpp"
#include "config/words.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

std::string broker_of(const ServerUrl& url, const std::string& flag) {
    if (url.host.empty()) throw Error(Fault::Usage, "{}: the URL names no broker; write kafka://host:9092", flag);
    const std::string host = fold_case(url.host);
    return fmt::format("{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]", url.port.value_or(9092));
}

}  // namespace

KafkaEndpoint parse_kafka_url(std::string_view url, const std::string& flag, const Surroundings& surroundings) {
    constexpr std::string_view scheme = "kafka://";
    url = trim(url);
    if (!same_name(url.substr(0, scheme.size()), scheme))
        throw Error(Fault::Usage, "{}: expected a URL such as kafka://host:9092?prefix=guandata", flag);
    std::string rest(url.substr(scheme.size()));

    // All brokers but the last are taken out, which leaves a URL like any other.
    std::vector<std::string> brokers;
    const std::size_t start = rest.substr(0, rest.find('?')).rfind('@') + 1;
    for (std::size_t end = 0; (end = rest.find_first_of(",/?", start)) != std::string::npos && rest[end] == ',';) {
        brokers.push_back(broker_of(split_url(rest.substr(start, end - start), flag), flag));
        rest.erase(start, end + 1 - start);
    }
    const ServerUrl parts = split_url(rest, flag);
    brokers.push_back(broker_of(parts, flag));

    KafkaEndpoint endpoint{join(brokers, ",")};
    if (!parts.database.empty()) endpoint.prefix = parts.database;
    if (!parts.user.empty()) endpoint.properties["sasl.username"] = parts.user;
    if (parts.password) endpoint.properties["sasl.password"] = *parts.password;
    for (const UrlParameter& parameter : parts.parameters) {
        if (parameter.name == "prefix") {
            endpoint.prefix = parameter.value;
        } else if (parameter.follows_password && parameter.name.find('.') == std::string::npos) {
            throw unknown_parameter(parameter, flag, "use prefix, or a property of librdkafka");
        } else {
            endpoint.properties[parameter.name] = parameter.value;
        }
    }
    if (const auto password = variable(surroundings, "GMSYNC_TO_PASSWORD"))
        endpoint.properties["sasl.password"] = *password;
    return endpoint;
}

}  // namespace gmsync
