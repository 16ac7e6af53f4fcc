#pragma once

#include <cstdint>

#include "support/file_handle.hpp"

namespace support {

using Port = std::uint16_t;

/// A free loopback port, kept from everybody else. Until someone listens on its socket, connections are refused.
class ReservedPort {
public:
    ReservedPort();

    [[nodiscard]] Port number() const { return number_; }
    [[nodiscard]] int socket() const { return socket_.get(); }

private:
    FileHandle socket_;
    Port number_ = 0;
};

/// A connected socket, or none if the port refuses.
FileHandle connect_to(Port port);

}  // namespace support
