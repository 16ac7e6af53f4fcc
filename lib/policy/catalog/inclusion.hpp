#pragma once

#include "model/catalog_system.hpp"

// A pattern of `include` or `exclude` is for `DATABASE.TABLE`. One without a dot may fit either of the two.
namespace gmsync {

bool fits_table(const std::string& pattern, const std::string& database, const std::string& table);
bool is_included(const CatalogSystem& system, const std::string& database, const std::string& table);
/// Returns false only if none of the database's tables can be included, so that it need not be listed.
bool may_include(const CatalogSystem& system, const std::string& database);

}  // namespace gmsync
