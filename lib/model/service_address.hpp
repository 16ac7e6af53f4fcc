#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/endpoint.hpp"
#include "model/time.hpp"

namespace gmsync {

/// Holds the parts of a URL that only its adapter can make sense of.
struct ServiceAddress {
    std::string user;
    std::optional<std::string> password;
    std::string host;  ///< an IPv6 address has no brackets
    std::optional<std::uint16_t> port;
    std::string path;  ///< has no slash at either end
    bool secure = false;
    std::string ssl_ca;
    Duration timeout = std::chrono::seconds(30);    ///< for one call
    std::map<std::string, std::string> parameters;  ///< the other ones, by their names in lower case

    /// Gives the URL without its account and its options, so it is safe to show.
    [[nodiscard]] std::string url(const std::string& scheme) const {
        const auto endpoint = parameters.find("endpoint");
        return scheme + "://" + bracketed_host(host) + (port ? ":" + std::to_string(*port) : "") +
               (path.empty() ? "" : "/" + path) + (endpoint == parameters.end() ? "" : "?endpoint=" + endpoint->second);
    }
};

/// Lists the parameters that an s3:// URL has beside those of every service.
inline std::vector<std::string> s3_parameters() {
    return {"addressing", "endpoint", "region"};
}

}  // namespace gmsync
