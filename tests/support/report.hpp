#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace support {

struct Written {
    std::int64_t inserted = 0;
    std::int64_t updated = 0;
    std::int64_t gone = 0;

    bool operator==(const Written&) const = default;
};
std::ostream& operator<<(std::ostream& out, const Written& written);

inline constexpr Written nothing{};

/// One entry of `tables` in the output of `sync --json`.
struct TableResult {
    std::string table;
    std::string status;
    std::string mode;  ///< empty where it is null
    std::int64_t read = 0;
    Written written;
    Strings warning_codes;
    std::string warning_text;  ///< every message, one a line
    std::string error;         ///< empty where it is null

    [[nodiscard]] bool warned(const std::string& code) const;
};

/// How a `sync --json` ended.
struct Report : Outcome {
    /// Throws if there is output and it is not the documented JSON.
    explicit Report(Outcome outcome);

    /// Throws if the table is not in the report.
    [[nodiscard]] TableResult operator[](const std::string& table) const;
    /// The names of the tables with this status, in the report's order.
    [[nodiscard]] Strings with_status(const std::string& status) const;

    std::vector<TableResult> tables;
};

}  // namespace support
