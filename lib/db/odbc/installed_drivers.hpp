#pragma once

#include <string>
#include <vector>

namespace gmsync::odbc {

/// The names that `Driver=` may give. None is loaded.
std::vector<std::string> installed_drivers();

}  // namespace gmsync::odbc
