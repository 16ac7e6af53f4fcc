#include "support/loopback.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

namespace support {
namespace {

FileHandle tcp_socket() {
    return FileHandle(checked(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket"));
}

sockaddr_in loopback(Port port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

}  // namespace

ReservedPort::ReservedPort() : socket_(tcp_socket()) {
    sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    checked(bind(socket(), reinterpret_cast<sockaddr*>(&address), size), "bind");
    checked(getsockname(socket(), reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
    number_ = ntohs(address.sin_port);
    // Lets a server bind the port while we hold it, so that no other test can take it before a start or a restart.
    const int on = 1;
    checked(setsockopt(socket(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on), "setsockopt");
}

FileHandle connect_to(Port port) {
    FileHandle connection = tcp_socket();
    // A fixed buffer does not grow to swallow a whole table, so the server notices when we stop reading.
    const int buffer_bytes = 256 * 1024;
    setsockopt(connection.get(), SOL_SOCKET, SO_RCVBUF, &buffer_bytes, sizeof buffer_bytes);
    const sockaddr_in address = loopback(port);
    if (connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) < 0) return {};
    return connection;
}

}  // namespace support
