#pragma once

#include "db/http/client.hpp"
#include "model/error.hpp"
#include "model/service_address.hpp"

namespace gmsync::service {

/// Gives the address without its account, so it is safe to show.
std::string base_url(const ServiceAddress& address, std::uint16_t usual_port);
/// Throws Fault::Usage if the value would end its header's line.
std::string secret_header(const std::string& url, const std::string& name, const std::string& value);
/// Makes a server's words fit to be shown: short, valid UTF-8, and without control characters.
std::string excerpt(std::string_view text);

/// A server that is asked over HTTP, and whose replies are bounded.
class WebService {
public:
    WebService(std::string url, http::ClientOptions options);

    /// Throws unless the server has answered, with whatever status. An answer that is too long has no body.
    http::Response request(http::Method method, const std::string& path, const std::vector<std::string>& headers,
                           std::string_view body = {});
    http::Response get(const std::string& path, const std::vector<std::string>& headers) {
        return request(http::Method::Get, path, headers);
    }

    [[nodiscard]] const std::string& url() const { return url_; }
    /// Takes the server's own words for the status.
    [[nodiscard]] Error refusal(long status, std::string_view cause) const;
    [[nodiscard]] Error too_long() const;
    [[nodiscard]] Error malformed(std::string_view path) const;

private:
    std::string url_;
    http::ClientOptions options_;
    std::optional<http::Client> client_;
};

}  // namespace gmsync::service
