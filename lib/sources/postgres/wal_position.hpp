#pragma once

#include <cstdint>
#include <optional>

#include "model/log_entry.hpp"

namespace gmsync::postgres {

/// An offset in the write-ahead log.
using Lsn = std::uint64_t;

/// Of `16/B374D848`.
std::optional<Lsn> parse_lsn(std::string_view text);
std::string format_lsn(Lsn lsn);

/// The transactions before it are those whose commit records begin before its offset.
struct WalPosition {
    std::string_view system;  ///< the identifier that `initdb` gave the cluster
    Lsn lsn = 0;

    /// It points into `text`.
    static std::optional<WalPosition> parse(std::string_view text);
    [[nodiscard]] LogPosition text() const;
};

}  // namespace gmsync::postgres
