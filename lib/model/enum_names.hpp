#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace gmsync {

/// An enum that is printed or stored has `constexpr auto names(Enum)` beside it: an array of its names, in order.
template <typename Enum>
constexpr std::string_view name_of(Enum value) {
    return names(value).at(static_cast<std::size_t>(value));
}

template <typename Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
    const auto all = names(Enum{});
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (name == all.at(i)) return static_cast<Enum>(i);
    }
    return std::nullopt;
}

}  // namespace gmsync
