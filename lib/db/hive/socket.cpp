#include "db/hive/socket.hpp"

#include <curl/curl.h>
#include <fmt/core.h>
#include <poll.h>

#include "db/errors.hpp"
#include "db/http/client.hpp"
#include "messages/catalog_hive.hpp"
#include "model/endpoint.hpp"

namespace gmsync::hive {
namespace {

std::string host_and_port(const ServiceAddress& address) {
    constexpr std::uint16_t usual_port = 9083;
    return fmt::format("{}:{}", bracketed_host(address.host), address.port.value_or(usual_port));
}

long whole_milliseconds(std::chrono::nanoseconds duration) {
    return std::chrono::ceil<std::chrono::milliseconds>(duration).count();
}

}  // namespace

std::string shown_address(const ServiceAddress& address) {
    return "hive://" + host_and_port(address);
}

void Socket::Close::operator()(void* handle) const {
    curl_easy_cleanup(handle);
}

Socket::Socket(const ServiceAddress& address)
    : address_(shown_address(address)), timeout_(address.timeout), handle_(curl_easy_init()) {
    CURL* curl = handle_.get();
    if (curl == nullptr) throw out_of_memory();
    // No HTTP is spoken. The scheme only says whether to use TLS.
    const std::string url = (address.secure ? "https://" : "http://") + host_and_port(address);
    curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(curl, CURLOPT_SSL_ENABLE_ALPN, 0L);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, whole_milliseconds(timeout_));
    if (const char* authorities = http::authorities_file(address.ssl_ca))
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
    if (!address.ssl_ca.empty()) curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
    const CURLcode code = curl_easy_perform(curl);
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CONNECT_ERROR || code == CURLE_SSL_CACERT_BADFILE)
        throw cannot_connect(Fault::Failed, address_, curl_easy_strerror(code), msg::hive_check_tls());
    if (code != CURLE_OK)
        throw cannot_connect(Fault::Unreachable, address_, curl_easy_strerror(code), msg::check_host_and_port());
    curl_easy_getinfo(curl, CURLINFO_ACTIVESOCKET, &descriptor_);
    restart_timeout();
}

void Socket::restart_timeout() {
    deadline_ = std::chrono::steady_clock::now() + timeout_;
}

Error Socket::cut() const {
    return has_answered_ ? connection_cut(address_) : Error(Fault::Transient, msg::hive_hung_up(address_));
}

void Socket::wait_for(short events) const {
    constexpr long longest_poll = 60'000;
    const long left = whole_milliseconds(deadline_ - std::chrono::steady_clock::now());
    if (left <= 0) throw Error(Fault::Transient, msg::hive_timed_out(address_, timeout_));
    pollfd watched{.fd = descriptor_, .events = events};
    poll(&watched, 1, static_cast<int>(std::min(left, longest_poll)));
}

void Socket::send(std::string_view bytes) {
    while (!bytes.empty()) {
        std::size_t sent = 0;
        const CURLcode code = curl_easy_send(handle_.get(), bytes.data(), bytes.size(), &sent);
        if (code != CURLE_OK && code != CURLE_AGAIN) throw cut();
        if (code == CURLE_AGAIN) wait_for(POLLOUT);
        bytes.remove_prefix(sent);
    }
}

std::size_t Socket::receive(std::span<char> into) {
    std::size_t received = 0;
    CURLcode code = CURLE_OK;
    while ((code = curl_easy_recv(handle_.get(), into.data(), into.size(), &received)) == CURLE_AGAIN) wait_for(POLLIN);
    if (code != CURLE_OK || received == 0) throw cut();
    has_answered_ = true;
    return received;
}

}  // namespace gmsync::hive
