#include "db/s3/location.hpp"

#include <boost/property_tree/ini_parser.hpp>
#include <cstdlib>

#include "messages/catalog_services.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync::s3 {
namespace {

bool is_plain(const std::string& text, std::string_view marks) {
    return !text.empty() && plain_name(text, marks) == text;
}

std::string first_given(std::initializer_list<std::string> choices) {
    const auto* found = std::ranges::find_if(choices, [](const std::string& choice) { return !choice.empty(); });
    return found == choices.end() ? "" : *found;
}

Credentials credentials_in_file(const std::string& file, const std::string& profile, const std::string& what) {
    try {
        boost::property_tree::ptree profiles;
        boost::property_tree::read_ini(file, profiles);
        const boost::property_tree::ptree& keys = profiles.get_child({profile, '\n'});
        return {keys.get<std::string>("aws_access_key_id"), keys.get<std::string>("aws_secret_access_key"),
                keys.get("aws_session_token", "")};
    } catch (const boost::property_tree::ptree_error&) {
        throw Error(Fault::Usage, msg::s3_credentials_file_unusable(what, file, profile));
    }
}

/// The two halves of a key never come from different places.
Credentials credentials_of(const ServiceAddress& address, const std::string& what, const Environment& environment) {
    Credentials credentials{address.user, address.password.value_or("")};
    const std::string key_in_environment = environment("AWS_ACCESS_KEY_ID");
    if (!address.password && (address.user.empty() || address.user == key_in_environment))
        credentials = {key_in_environment, environment("AWS_SECRET_ACCESS_KEY"), environment("AWS_SESSION_TOKEN")};
    if (const std::string file = environment("AWS_SHARED_CREDENTIALS_FILE");
        !file.empty() && credentials.access_key.empty() && credentials.secret_key.empty())
        credentials = credentials_in_file(file, first_given({environment("AWS_PROFILE"), "default"}), what);
    if (credentials.access_key.empty() != credentials.secret_key.empty())
        throw Error(Fault::Usage, msg::s3_key_incomplete(what));
    return credentials;
}

/// OSS and COS take a bucket only as a host. AWS prefers that, but its certificate covers no bucket with a dot.
bool wants_bucket_as_host(const std::string& host, const std::string& bucket) {
    const bool is_aws = host.ends_with(".amazonaws.com") || host.ends_with(".amazonaws.com.cn");
    return (is_aws && is_plain(bucket, "-")) || host.ends_with(".aliyuncs.com") || host.ends_with(".myqcloud.com");
}

std::string url_of_bucket(const std::string& endpoint, const std::string& addressing, const std::string& bucket,
                          const std::string& what) {
    const std::size_t mark = endpoint.find("://");
    const std::string scheme = mark == std::string::npos ? "https" : fold_case(endpoint.substr(0, mark));
    std::string server = fold_case(mark == std::string::npos ? endpoint : endpoint.substr(mark + 3));
    if (server.ends_with('/')) server.pop_back();
    if ((scheme != "http" && scheme != "https") || !is_plain(server, "._-:[]"))
        throw Error(Fault::Usage, msg::s3_endpoint_invalid(what));
    if (!addressing.empty() && addressing != "path" && addressing != "virtual")
        throw Error(Fault::Usage, msg::s3_addressing_invalid(what));
    const bool is_host = addressing.empty() ? wants_bucket_as_host(server.substr(0, server.rfind(':')), bucket)
                                            : addressing == "virtual";
    return scheme + "://" + (is_host ? bucket + "." + server : server + "/" + bucket);
}

}  // namespace

std::string process_variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

Location locate(const ServiceAddress& address, const std::string& what, const Environment& environment) {
    const auto parameter = [&](const char* name) {
        return address.parameters.contains(name) ? address.parameters.at(name) : "";
    };
    if (address.port || !is_plain(address.host, "._-")) throw Error(Fault::Usage, msg::s3_bucket_invalid(what));
    const std::string region =
        first_given({parameter("region"), environment("AWS_REGION"), environment("AWS_DEFAULT_REGION"), "us-east-1"});
    if (!is_plain(region, "_-")) throw Error(Fault::Usage, msg::s3_region_invalid(what));
    const std::string endpoint =
        first_given({parameter("endpoint"), environment("AWS_ENDPOINT_URL_S3"), environment("AWS_ENDPOINT_URL"),
                     "s3." + region + (region.starts_with("cn-") ? ".amazonaws.com.cn" : ".amazonaws.com")});
    Location location{address.host,
                      address.path.empty() ? "" : address.path + "/",
                      url_of_bucket(endpoint, parameter("addressing"), address.host, what),
                      region,
                      credentials_of(address, what, environment),
                      address.ssl_ca,
                      address.timeout};
    const bool has_tls = location.bucket_url.starts_with("https:");
    if (address.secure && !has_tls) throw Error(Fault::Usage, msg::s3_endpoint_not_secure(what));
    if (has_tls && location.ca_file.empty()) location.ca_file = environment("AWS_CA_BUNDLE");
    return location;
}

}  // namespace gmsync::s3
