#include "db/service/web_service.hpp"

#include <fmt/core.h>

#include "messages/catalog_services.hpp"
#include "model/endpoint.hpp"
#include "model/text.hpp"

namespace gmsync::service {
namespace {

bool is_control(unsigned char byte) {
    return byte < ' ' || byte == '\x7f';
}

}  // namespace

std::string base_url(const ServiceAddress& address, std::uint16_t usual_port) {
    std::string url = fmt::format("{}://{}:{}", address.secure ? "https" : "http", bracketed_host(address.host),
                                  address.port.value_or(usual_port));
    for (const std::string& step : split(address.path, '/')) {
        if (!step.empty()) url += "/" + http::url_encoded(step);
    }
    return url;
}

std::string secret_header(const std::string& url, const std::string& name, const std::string& value) {
    if (std::ranges::any_of(value, is_control)) throw Error(Fault::Usage, msg::catalog_service_secret_invalid(url));
    return name + ": " + value;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 300;
    std::string shown = repair_utf8(utf8_prefix(text, longest));
    std::ranges::replace_if(shown, is_control, ' ');
    return shown;
}

WebService::WebService(std::string url, http::ClientOptions options)
    : url_(std::move(url)), options_(std::move(options)) {
    constexpr std::size_t most_reply_bytes = std::size_t{32} << 20;
    // A user who names an authority believes the connection to be safe.
    if (!options_.ca_file.empty() && !url_.starts_with("https:"))
        throw Error(Fault::Usage, msg::catalog_service_ca_without_tls(url_));
    options_.most_received_bytes = std::min(options_.most_received_bytes, most_reply_bytes);
}

http::Response WebService::request(http::Method method, const std::string& path,
                                   const std::vector<std::string>& headers, std::string_view body) {
    if (!client_) client_.emplace(options_);
    http::Response response = client_->request(method, url_ + path, headers, body);
    if (response.is_too_long) response.body = std::string();
    if (response.is_too_long || response.transfer == http::Transfer::Complete) return response;
    if (response.transfer == http::Transfer::UntrustedCertificate)
        throw Error(Fault::Failed, msg::catalog_service_untrusted(url_, response.transfer_text));
    throw Error(response.status == 0 ? Fault::Unreachable : Fault::Transient,
                msg::catalog_service_unreachable(url_, response.transfer_text));
}

Error WebService::refusal(long status, std::string_view cause) const {
    const std::string words =
        excerpt(cause.empty() ? fmt::format("HTTP {}", status) : fmt::format("HTTP {}, {}", status, cause));
    if (status == 401 || status == 403) return {Fault::Failed, msg::catalog_service_denied(url_, words)};
    if (status == 408 || status == 429 || status >= 500)
        return {Fault::Transient, msg::catalog_service_failing(url_, words)};
    return {Fault::Failed, msg::catalog_service_refused(url_, words)};
}

Error WebService::too_long() const {
    return {Fault::Failed, msg::catalog_service_reply_too_large(url_)};
}

Error WebService::malformed(std::string_view path) const {
    return {Fault::Failed, msg::catalog_service_reply_malformed(url_, excerpt(path.substr(0, path.find('?'))))};
}

}  // namespace gmsync::service
