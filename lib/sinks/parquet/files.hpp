#pragma once

#include <filesystem>
#include <string_view>

// Changes to the lake that outlast a power cut. Each throws std::filesystem::filesystem_error.
namespace gmsync::parquet {

/// Of a file's bytes, or a folder's entries.
void flush_to_disk(const std::filesystem::path& path);

/// All or nothing.
void replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace gmsync::parquet
