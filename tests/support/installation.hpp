#pragma once

#include <map>
#include <string>

#include "support/folder.hpp"
#include "support/process.hpp"

namespace support {

/// The gmsync binary as one user has it: a home, a working folder with an empty config file, and an environment
/// that owes nothing to the test's.
class Installation {
public:
    Installation();

    [[nodiscard]] Command command(const Strings& arguments) const;
    [[nodiscard]] Outcome gmsync(const Strings& arguments) const;
    /// Runs in the background.
    [[nodiscard]] Process start(const Strings& arguments) const;
    /// Writes `tables.d/TABLE.json`.
    void describe(const std::string& table, const std::string& json) const;
    /// What runs have left in $TMPDIR.
    [[nodiscard]] Strings leftovers() const;

    std::filesystem::path program;  ///< is the binary that was built, unless a test names another
    TempFolder home;
    TempFolder folder;
    TempFolder scratch;  ///< $TMPDIR
    std::map<std::string, std::string> environment;
};

}  // namespace support
