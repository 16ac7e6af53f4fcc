#pragma once

#include <filesystem>
#include <string>

#include "support/folder.hpp"

namespace support {

/// A server's certificate and key, signed by an authority made for it alone.
class Certificate {
public:
    /// `subject` is who it is for, such as `IP:127.0.0.1` or `DNS:other.invalid`.
    explicit Certificate(const std::string& subject);

    [[nodiscard]] std::string authority() const { return folder_ / "authority.pem"; }
    [[nodiscard]] std::string certificate() const { return folder_ / "server.pem"; }
    [[nodiscard]] std::string key() const { return folder_ / "server.key"; }

private:
    TempFolder folder_;
};

}  // namespace support
