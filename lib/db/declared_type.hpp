#pragma once

#include <optional>
#include <string_view>

// A column's type as a catalog prints it, such as `decimal(18, 2) unsigned`.
namespace gmsync {

/// `decimal`
std::string_view base_name(std::string_view declared);

/// 18 at place 0, and 2 at place 1. None where there is no number.
std::optional<int> type_argument(std::string_view declared, std::size_t place);

}  // namespace gmsync
