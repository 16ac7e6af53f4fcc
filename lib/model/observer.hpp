#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace gmsync {

/// Is told each statement that goes to a database, without row values. May be empty.
using SqlTrace = std::function<void(std::string_view sql)>;

struct Progress {
    std::string_view table;
    std::string_view activity;
    std::int64_t rows = 0;
    std::int64_t expected_rows = 0;  ///< an estimate; 0 for none
};

/// Is told how far a long step has got, from any thread. May be empty.
using ProgressSink = std::function<void(const Progress&)>;

}  // namespace gmsync
