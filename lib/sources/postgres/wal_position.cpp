#include "sources/postgres/wal_position.hpp"

#include <fmt/core.h>

#include <charconv>

namespace gmsync::postgres {
namespace {

constexpr std::string_view position_prefix = "wal:";

std::optional<std::uint32_t> parse_half(std::string_view digits) {
    std::uint32_t half = 0;
    const char* end = digits.data() + digits.size();
    const auto result = std::from_chars(digits.data(), end, half, 16);
    return result.ec == std::errc() && result.ptr == end ? std::optional(half) : std::nullopt;
}

}  // namespace

std::optional<Lsn> parse_lsn(std::string_view text) {
    const std::size_t slash = text.find('/');
    if (slash == std::string_view::npos) return std::nullopt;
    const auto high = parse_half(text.substr(0, slash));
    const auto low = parse_half(text.substr(slash + 1));
    return high && low ? std::optional(Lsn{*high} << 32U | *low) : std::nullopt;
}

std::string format_lsn(Lsn lsn) {
    return fmt::format("{:X}/{:X}", lsn >> 32U, lsn & UINT32_MAX);
}

std::optional<WalPosition> WalPosition::parse(std::string_view text) {
    if (!text.starts_with(position_prefix)) return std::nullopt;
    text.remove_prefix(position_prefix.size());
    const std::size_t colon = text.find(':');
    const auto lsn = colon == std::string_view::npos ? std::nullopt : parse_lsn(text.substr(colon + 1));
    return lsn ? std::optional(WalPosition{text.substr(0, colon), *lsn}) : std::nullopt;
}

LogPosition WalPosition::text() const {
    return fmt::format("{}{}:{}", position_prefix, system, format_lsn(lsn));
}

}  // namespace gmsync::postgres
