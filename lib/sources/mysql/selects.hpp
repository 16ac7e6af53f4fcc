#pragma once

#include <string>
#include <vector>

#include "model/read_request.hpp"

namespace gmsync::mysql {

/// Statements that between them give each requested row once.
std::vector<std::string> select_rows(const Schema& schema, const ReadRequest& request);
std::string select_stamps(const Schema& schema, const StampRequest& request);

}  // namespace gmsync::mysql
