#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gmsync {

struct Unpacked {
    std::string bytes;
    bool is_whole = false;
};

/// Unpacks the start of a gzip file, up to `most_bytes`. It returns nothing if the file is damaged.
std::optional<Unpacked> gunzip_start(std::string_view packed, std::size_t most_bytes);

}  // namespace gmsync
