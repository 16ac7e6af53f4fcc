#pragma once

#include <filesystem>
#include <string>

namespace gmsync {

/// A file of at most 1 MB, without its byte-order mark; in UTF-8 if that mark said UTF-16 or UTF-32, else as it is.
/// Throws Fault::Usage.
std::string read_text_file(const std::filesystem::path& path);

}  // namespace gmsync
