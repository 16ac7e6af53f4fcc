#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <future>

#include "catalogs/hive/description.hpp"
#include "catalogs/hive/feed.hpp"
#include "db/hive/thrift_client.hpp"
#include "fuzz.hpp"

using namespace gmsync;

namespace {

/// Listens on loopback, and answers whatever it is asked with the bytes that it is given.
class ScriptedMetastore {
public:
    ScriptedMetastore() {
        auto* address = reinterpret_cast<sockaddr*>(&address_);
        socklen_t size = sizeof address_;
        require(bind(socket_, address, size) == 0 && listen(socket_, 1) == 0 &&
                getsockname(socket_, address, &size) == 0);
    }

    [[nodiscard]] std::uint16_t port() const { return ntohs(address_.sin_port); }

    void answer_once(std::string_view reply) const {
        const int client = accept(socket_, nullptr, nullptr);
        send(client, reply.data(), reply.size(), MSG_NOSIGNAL);
        shutdown(client, SHUT_WR);
        for (std::array<char, 4096> request{}; recv(client, request.data(), request.size(), 0) > 0;) {
        }
        close(client);
    }

private:
    int socket_ = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
};

class OneEvent final : public hive::NotificationLog {
public:
    explicit OneEvent(std::string_view message) : message_(message) {}

    std::int64_t latest_id() override { return times_asked_++; }
    std::vector<hive::Notification> events_after(std::int64_t /*id*/, std::int32_t /*limit*/) override {
        return {{1, "ALTER_TABLE", "ods", "orders", message_}};
    }

private:
    std::string message_;
    std::int64_t times_asked_ = 0;
};

}  // namespace

/// The input is all that a metastore sends. If it begins with SASL's `complete`, the client logs in first.
FUZZ_TARGET(thrift_reply) {
    static const ScriptedMetastore server;
    const auto answering = std::async(std::launch::async, [&] { server.answer_once(input); });
    ServiceAddress address{.host = "127.0.0.1", .port = server.port()};
    if (input.starts_with('\5')) address.password = address.user = "me";
    try {
        hive::wire::Table table;
        hive::ThriftClient(address).call("m", hive::wire::Identity(), table);
    } catch (const Error& error) {
        require(error.fault() == Fault::Failed || error.fault() == Fault::Transient);
    }
}

FUZZ_TARGET(hive_event) {
    const std::vector<ChangeHint> hints = hive::feed_from_now(std::make_unique<OneEvent>(input))->next(Duration(0));
    require(std::ranges::count(hints, ChangeHint{"ods", "orders"}) == 1);
    require(hive::partition_of("day=1", std::string(input), {}).definition.size() <= input.size());
}
