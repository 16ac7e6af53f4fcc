#pragma once

#include "app/command.hpp"

namespace gmsync {

/// A command, with the words that call it: `gmsync zipper show`.
struct Called {
    std::string words;
    const Command* command = nullptr;
};

/// The program first, and each command before its own subcommands.
std::vector<Called> outline(const Command& root);
/// `-q` and `--quiet`.
std::vector<std::string> spellings(const Option& option);

}  // namespace gmsync
