#include "app/hint_listener.hpp"

#include <httplib.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <poll.h>

#include <future>
#include <list>
#include <nlohmann/json.hpp>

#include "config/input/hint.hpp"
#include "messages/catalog_commands.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr std::size_t largest_body = 64'000;
constexpr std::size_t largest_head = 16'000;
constexpr std::size_t most_clients = 32;
constexpr int most_requests_per_second = 200;
constexpr auto longest_request = std::chrono::seconds(2);

std::array<unsigned char, SHA256_DIGEST_LENGTH> sha256_of(const std::string& text) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    EVP_Digest(text.data(), text.size(), digest.data(), nullptr, EVP_sha256(), nullptr);
    return digest;
}

/// The library limits only each pause of a client. This limits all of its time, and all that it sends.
class BoundedStream final : public httplib::Stream {
public:
    explicit BoundedStream(socket_t descriptor) : socket_(descriptor) {}

    [[nodiscard]] bool is_readable() const override {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - SteadyClock::now()).count();
        pollfd waiting{socket_, POLLIN, 0};
        return left > 0 && poll(&waiting, 1, static_cast<int>(left)) > 0;
    }
    [[nodiscard]] bool is_writable() const override { return true; }

    ssize_t read(char* into, std::size_t size) override {
        const ssize_t got = room_ > 0 && is_readable() ? recv(socket_, into, std::min(size, room_), 0) : -1;
        room_ -= std::max<ssize_t>(got, 0);
        return got;
    }
    /// An answer is far smaller than the socket's buffer, so it never has to wait.
    ssize_t write(const char* from, std::size_t size) override {
        return send(socket_, from, size, MSG_NOSIGNAL | MSG_DONTWAIT);
    }

    void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    [[nodiscard]] socket_t socket() const override { return socket_; }

private:
    socket_t socket_;
    SteadyClock::time_point deadline_ = SteadyClock::now() + longest_request;
    std::size_t room_ = largest_head + largest_body;
};

/// The library's own queue has no limit, so each connection is judged at once, on the thread that accepts it.
class NoQueue final : public httplib::TaskQueue {
public:
    void enqueue(std::function<void()> task) override { task(); }
    void shutdown() override {}
};

void answer(httplib::Response& response, int status, const char* code) {
    response.status = status;
    response.set_content(nlohmann::json{{"status", code}}.dump() + "\n", "application/json");
}

}  // namespace

class HintListener::Server final : public httplib::Server {
public:
    Server(const std::string& token, Sink sink) : expected_(sha256_of("Bearer " + token)), sink_(std::move(sink)) {
        new_task_queue = [] { return new NoQueue; };
        // The library would let a second program share the port, and so take some of the hints.
        set_socket_options([](socket_t descriptor) {
            const int yes = 1;
            setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        });
        set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
            return is_refused(request, response) ? HandlerResponse::Handled : HandlerResponse::Unhandled;
        });
        Post("/changed", [this](const httplib::Request&, httplib::Response& response,
                                const httplib::ContentReader& read) {
            std::string body;
            read([&](const char* bytes, std::size_t size) { return body.append(bytes, size).size() <= largest_body; });
            take(body, response);
        });
    }

    void start() {
        // The library's backlog of five would make the clients of a short burst wait for a second.
        ::listen(svr_sock_, SOMAXCONN);
        accepting_ = std::async(std::launch::async, [this] { listen_after_bind(); });
    }

    void finish() {
        // The library ignores a stop that comes before it has begun to accept.
        while (accepting_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
            if (svr_sock_ != INVALID_SOCKET) stop();
        }
        clients_.clear();
    }

private:
    bool process_and_close_socket(socket_t descriptor) override {
        clients_.remove_if([](const std::future<void>& client) {
            return client.wait_for(SteadyClock::duration()) == std::future_status::ready;
        });
        if (SteadyClock::now() - second_began_ >= std::chrono::seconds(1))
            std::tie(second_began_, requests_) = std::pair(SteadyClock::now(), 0);
        if (clients_.size() >= most_clients || ++requests_ > most_requests_per_second) {
            constexpr std::string_view refusal =
                "HTTP/1.1 429 Too Many Requests\r\nRetry-After: 1\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
            BoundedStream(descriptor).write(refusal.data(), refusal.size());
            return close(descriptor) == 0;
        }
        clients_.push_back(std::async(std::launch::async, [this, descriptor] {
            BoundedStream stream(descriptor);
            bool is_closed = false;
            process_request(stream, true, is_closed, nullptr);
            // To close with bytes unread would reset the connection, and the client might lose the answer.
            shutdown(descriptor, SHUT_WR);
            for (std::array<char, 4096> rest{}; stream.read(rest.data(), rest.size()) > 0;) {
            }
            close(descriptor);
        }));
        return true;
    }

    /// This judges the head, so that a refused body is never read.
    bool is_refused(const httplib::Request& request, httplib::Response& response) const {
        const auto given = sha256_of(request.get_header_value("Authorization"));
        const auto length = parse_number<std::size_t>(request.get_header_value("Content-Length"));
        if (CRYPTO_memcmp(given.data(), expected_.data(), given.size()) != 0) {
            answer(response, 401, "wrong_token");
        } else if (request.method != "POST" || request.path != "/changed") {
            answer(response, 404, "only_post_changed");
        } else if (length > largest_body) {
            answer(response, 413, "body_too_large");
        } else if (request.has_header("Content-Encoding") || request.is_multipart_form_data()) {
            answer(response, 415, "only_plain_json");
        } else {
            return false;
        }
        return true;
    }

    void take(const std::string& body, httplib::Response& response) const {
        if (body.size() > largest_body) return answer(response, 413, "body_too_large");
        const std::optional<PostedHint> hint = parse_hint(body);
        if (!hint) return answer(response, 400, "expected_system_database_table");
        sink_(hint->system, hint->place) ? answer(response, 202, "accepted") : answer(response, 404, "unknown_system");
    }

    std::array<unsigned char, SHA256_DIGEST_LENGTH> expected_;
    Sink sink_;
    std::future<void> accepting_;
    std::list<std::future<void>> clients_;
    SteadyClock::time_point second_began_;
    int requests_ = 0;  ///< in this second
};

HintListener::HintListener(const std::string& address, const std::string& token, Sink sink)
    : server_(std::make_unique<Server>(token, std::move(sink))) {
    const std::size_t colon = address.rfind(':');
    const std::string host = colon == std::string::npos || colon == 0 ? "127.0.0.1" : address.substr(0, colon);
    const auto port = parse_number<std::uint16_t>(std::string_view(address).substr(colon + 1));
    if (port.value_or(0) == 0) throw Error(Fault::Usage, msg::listen_address_invalid());
    address_ = host + ":" + std::to_string(*port);
    if (!server_->bind_to_port(replace_all(replace_all(host, "[", ""), "]", ""), *port))
        throw Error(Fault::Failed, msg::cannot_listen(address_));
    server_->start();
}

HintListener::~HintListener() {
    server_->finish();
}

}  // namespace gmsync
