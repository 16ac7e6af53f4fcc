#include "config/url/destination_url.hpp"

#include <fmt/core.h>

#include "config/input/duration.hpp"
#include "config/input/typed_text.hpp"
#include "config/settings/passwords.hpp"
#include "config/url/server_url.hpp"
#include "config/url/service_url.hpp"
#include "messages/urls.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

/// Splits `user@a:1,b:2/path?…` into one URL for each server, of which the last has all the rest.
std::vector<ServerUrl> split_servers(std::string rest, const MessageArgument& flag) {
    std::vector<ServerUrl> servers;
    const std::size_t start = rest.substr(0, rest.find('?')).rfind('@') + 1;
    for (std::size_t end = 0; (end = rest.find_first_of(",/?", start)) != std::string::npos && rest[end] == ',';) {
        servers.push_back(split_url(rest.substr(start, end - start), flag));
        rest.erase(start, end + 1 - start);
    }
    servers.push_back(split_url(rest, flag));
    return servers;
}

std::vector<std::string> hosts_and_ports(const std::vector<ServerUrl>& servers, std::uint16_t usual_port,
                                         const Error& if_empty) {
    std::vector<std::string> all;
    for (const ServerUrl& server : servers) {
        if (server.host.empty()) throw Error(if_empty);
        all.push_back(fmt::format("{}:{}", bracketed_host(fold_case(server.host)), server.port.value_or(usual_port)));
    }
    return all;
}

KafkaEndpoint kafka_endpoint(const std::vector<ServerUrl>& servers, const MessageArgument& flag) {
    constexpr std::uint16_t usual_port = 9092;
    const ServerUrl& url = servers.back();
    KafkaEndpoint endpoint{
        join(hosts_and_ports(servers, usual_port, {Fault::Usage, msg::kafka_url_names_no_broker(flag)}), ",")};
    if (!url.database.empty()) endpoint.prefix = url.database;
    if (!url.user.empty()) endpoint.properties["sasl.username"] = url.user;
    if (url.password) endpoint.properties["sasl.password"] = *url.password;
    for (const UrlParameter& parameter : url.parameters) {
        if (parameter.name == "prefix") {
            endpoint.prefix = parameter.value;
        } else if (parameter.name == "format") {
            const auto format = from_name<EventFormat>(fold_case(parameter.value));
            if (!format) throw Error(Fault::Usage, msg::kafka_format_unknown(flag));
            endpoint.format = *format;
        } else if (parameter.follows_password && parameter.name.find('.') == std::string::npos) {
            throw unknown_parameter(parameter, flag, msg::kafka_url_parameters());
        } else {
            endpoint.properties[parameter.name] = parameter.value;
        }
    }
    return endpoint;
}

void apply_parameter(ClickhouseEndpoint& endpoint, const UrlParameter& parameter, const Place& place) {
    static const std::vector<std::string> valid{"cluster", "secure", "ssl-ca", "timeout"};
    const std::string name = fold_case(parameter.name);
    if (name == "cluster") {
        endpoint.cluster = parameter.value;
    } else if (name == "secure") {
        endpoint.secure = parse_switch(parameter, place.name);
    } else if (name == "ssl-ca") {
        endpoint.ssl_ca = place.resolve(parameter.value);
    } else if (name == "timeout") {
        endpoint.timeout = parse_duration(parameter.value, place.parameter("timeout").name);
    } else {
        throw unknown_parameter(parameter, place.name, suggest(name, valid));
    }
}

ClickhouseEndpoint clickhouse_endpoint(const std::vector<ServerUrl>& servers, const Place& place) {
    constexpr std::uint16_t http_port = 8123;
    constexpr std::uint16_t https_port = 8443;
    const ServerUrl& url = servers.back();
    ClickhouseEndpoint endpoint{.password = url.password, .database = url.database};
    if (!url.user.empty()) endpoint.user = url.user;
    for (const UrlParameter& parameter : url.parameters) apply_parameter(endpoint, parameter, place);
    const Error incomplete(Fault::Usage, msg::clickhouse_url_incomplete(place.name));
    endpoint.nodes = hosts_and_ports(servers, endpoint.secure ? https_port : http_port, incomplete);
    if (endpoint.database.empty()) throw Error(incomplete);
    if (endpoint.nodes.size() > 1 && endpoint.cluster.empty())
        throw Error(Fault::Usage, msg::clickhouse_url_lacks_cluster(place.name));
    if (!endpoint.ssl_ca.empty() && !endpoint.secure)
        throw Error(Fault::Usage, msg::clickhouse_url_ca_without_tls(place.name));
    return endpoint;
}

/// Takes the password from the file that the parameter `password_file` names, and refuses parameters beyond `known`.
ServiceAddress destination_service(std::string_view url, const Place& place, std::vector<std::string> known) {
    ServiceAddress address = service_address({std::string(url), place}, std::nullopt);
    if (const auto file = address.parameters.extract("password_file"))
        address.password = read_password({file.mapped(), place.parameter("password_file")});
    known.insert(known.end(), {"password_file", "secure", "ssl-ca", "timeout"});
    for (const auto& [name, value] : address.parameters) {
        if (std::ranges::count(known, name) == 0)
            throw unknown_parameter({name, value}, place.name, suggest(name, known));
    }
    return address;
}

LakeTypes lake_types(const std::string& hive_version, const Place& place) {
    if (hive_version == "2" || hive_version == "3") return LakeTypes::OfHive;
    if (hive_version == "0") return LakeTypes::Exact;
    throw Error(Fault::Usage, msg::lake_hive_version_invalid(place.name));
}

std::filesystem::path lake_folder(std::string_view path, const Place& place) {
    if (path.empty() || path.starts_with("//") || path.starts_with("s3:") || path.find("://") != std::string_view::npos)
        throw Error(Fault::Usage, msg::lake_url_invalid(place.name));
    // One folder has one address, however it is reached.
    std::error_code ignored;
    const std::filesystem::path named = place.resolve(path);
    const std::filesystem::path real = std::filesystem::weakly_canonical(named, ignored);
    const std::filesystem::path& folder = real.empty() ? named : real;
    return folder.has_filename() ? folder : folder.parent_path();
}

LakeEndpoint lake_in_bucket(std::string_view url, const Place& place, const Surroundings& surroundings) {
    std::vector<std::string> known = s3_parameters();
    known.emplace_back("hive");
    ServiceAddress bucket = destination_service(url, place, known);
    // A part has to arrive within the time of one request, also over a slow line.
    const auto is_timeout = [](const UrlParameter& parameter) { return fold_case(parameter.name) == "timeout"; };
    const ServerUrl parts = split_url(url.substr(url.find("://") + 3), place.name, UrlPath::Any);
    if (std::ranges::none_of(parts.parameters, is_timeout)) bucket.timeout = std::chrono::minutes(5);
    const auto password = variable(surroundings, "GMSYNC_TO_PASSWORD");
    if (password && !bucket.user.empty()) bucket.password = password;
    if (const auto endpoint = bucket.parameters.find("endpoint");
        endpoint != bucket.parameters.end() && endpoint->second.ends_with('/'))
        endpoint->second.pop_back();
    const auto hive = bucket.parameters.extract("hive");
    return {bucket, hive ? std::optional(lake_types(hive.mapped(), place)) : std::nullopt};
}

LakeEndpoint lake_endpoint(std::string_view path, const Place& place, const Surroundings& surroundings) {
    if (path.find("&hive=") < path.find('?')) throw Error(Fault::Usage, msg::lake_url_lacks_question_mark(place.name));
    const std::string scheme = fold_case(path.substr(0, path.find("://")));
    if (path.find("://") != std::string_view::npos && (scheme == "s3" || scheme == "s3a"))
        return lake_in_bucket(path, place, surroundings);
    if (path.starts_with("///")) path.remove_prefix(2);
    const std::size_t query = path.find('?');
    // Release 1.0.0 read `?…` as a part of the folder's name, so a lake that exists under such a name is still used.
    std::error_code ignored;
    if (query == std::string_view::npos || std::filesystem::exists(place.resolve(path) / "_gmsync", ignored))
        return {lake_folder(path, place)};
    LakeEndpoint lake{lake_folder(path.substr(0, query), place)};
    for (const UrlParameter& parameter : split_url(path.substr(query), place.name).parameters) {
        if (fold_case(parameter.name) != "hive")
            throw unknown_parameter(parameter, place.name, msg::lake_url_parameters());
        lake.types = lake_types(parameter.value, place);
    }
    return lake;
}

}  // namespace

KafkaEndpoint parse_kafka_servers(std::string_view after_scheme, const MessageArgument& what) {
    return kafka_endpoint(split_servers(std::string(after_scheme), what), what);
}

ServiceAddress parse_metastore(std::string_view url, const std::string& flag, const Surroundings& surroundings) {
    url = trim(url);
    const std::string scheme = fold_case(url.substr(0, url.find("://")));
    const bool is_thrift = url.find("://") != std::string_view::npos && (scheme == "hive" || scheme == "thrift");
    ServiceAddress address =
        is_thrift ? destination_service(url, place_of_flag(flag, surroundings), {}) : ServiceAddress();
    address.path = fold_case(address.path);
    const bool has_tls_if_needed = address.secure || address.ssl_ca.empty();
    if (address.path.empty() || plain_name(address.path, "_") != address.path || !has_tls_if_needed ||
        (address.password && address.user.empty()))
        throw Error(Fault::Usage, msg::metastore_url_invalid(flag));
    return address;
}

Destination parse_destination(std::string_view url, const std::string& flag, const Surroundings& surroundings) {
    url = trim(url);
    const std::string scheme = fold_case(url.substr(0, url.find(':')));
    const std::string_view rest = url.substr(std::min(url.find(':'), url.size() - 1) + 1);
    const Place place = place_of_flag(flag, surroundings);
    if (scheme == "parquet") return lake_endpoint(rest, place, surroundings);
    if ((scheme != "kafka" && scheme != "clickhouse") || !rest.starts_with("//")) {
        throw Error(Fault::Usage, msg::destination_url_expected(flag));
    }
    std::vector<ServerUrl> servers = split_servers(std::string(rest.substr(2)), flag);
    if (const auto password = variable(surroundings, "GMSYNC_TO_PASSWORD")) servers.back().password = password;
    if (scheme == "kafka") return kafka_endpoint(servers, flag);
    return clickhouse_endpoint(servers, place);
}

}  // namespace gmsync
