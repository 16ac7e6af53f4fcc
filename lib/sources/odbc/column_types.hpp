#pragma once

#include <span>

#include "model/schema.hpp"

namespace gmsync::odbc {

/// From a row of SQLColumns.
SourceColumn listed_column(std::span<const std::string> row);
/// For a type that gmsync does not know.
void copy_as_text(SourceColumn& column);

/// In any letter case, and with `*` as a wildcard.
bool is_like(std::string_view name, std::initializer_list<std::string_view> patterns);

}  // namespace gmsync::odbc
