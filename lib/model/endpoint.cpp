#include "model/endpoint.hpp"

#include <fmt/core.h>

#include "model/text.hpp"

namespace gmsync {
namespace {

std::string host_in_url(const std::string& host) {
    return host.find(':') == std::string::npos ? fold_case(host) : "[" + fold_case(host) + "]";
}

std::string address(const MysqlEndpoint& at) {
    if (!at.socket.empty()) return fmt::format("mysql://localhost/{}?socket={}", at.database, at.socket);
    return fmt::format("mysql://{}:{}/{}", host_in_url(at.host), at.port, at.database);
}

std::string address(const PostgresEndpoint& at) {
    return fmt::format("postgresql://{}{}/{}{}", host_in_url(at.host), at.port ? fmt::format(":{}", *at.port) : "",
                       at.database, at.schema.empty() ? "" : "?schema=" + at.schema);
}

std::string address(const SqliteEndpoint& at) {
    return "sqlite:" + at.path.string();
}

}  // namespace

std::string address_of(const Endpoint& endpoint) {
    return std::visit([](const auto& at) { return address(at); }, endpoint);
}

}  // namespace gmsync
