#pragma once

#include <string>
#include <string_view>

#include "sources/mysql/binlog/printing.hpp"

namespace gmsync::mysql::binlog {

/// MySQL's binary JSON, as the server prints it.
void append_json(std::string& out, std::string_view bytes, Printing printing);

}  // namespace gmsync::mysql::binlog
