#pragma once

#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "model/error.hpp"

using FuzzTarget = void (*)(std::string_view input);
bool add_fuzz_target(const char* name, FuzzTarget target);

/// A target may refuse its input with Fault::Usage; anything else that escapes it is a finding.
#define FUZZ_TARGET(name)                                                    \
    static void fuzz_##name(std::string_view input);                         \
    static const bool name##_is_added = add_fuzz_target(#name, fuzz_##name); \
    static void fuzz_##name(std::string_view input)

inline void require(bool holds) {
    if (!holds) std::abort();
}

/// This wraps a second reading, which has to succeed.
template <typename Read>
auto must(const Read& read) noexcept {
    return read();
}

/// Takes the first line off the input.
std::string_view take_line(std::string_view& input);
/// Puts the input into a file that only its owner can read, in a folder that holds nothing else.
std::filesystem::path as_file(std::string_view input);
