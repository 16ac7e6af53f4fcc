#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "model/error.hpp"

/// Each target defines this. It may refuse its input with Fault::Usage; anything else that escapes it is a finding.
void check_input(std::string_view input);

inline void require(bool holds) {
    if (!holds) std::abort();
}

// NOLINTNEXTLINE(misc-definitions-in-headers): each program includes this once.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        check_input({reinterpret_cast<const char*>(data), size});
    } catch (const gmsync::Error& error) {
        require(error.fault() == gmsync::Fault::Usage);
    }
    return 0;
}

/// For a second reading, which has to succeed.
template <typename Read>
auto must(const Read& read) noexcept {
    return read();
}
