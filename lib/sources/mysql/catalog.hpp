#pragma once

#include <span>

#include "db/mysql/connection.hpp"
#include "model/schema.hpp"

namespace gmsync::mysql {

/// Three statements, whose results describe these tables of the current database.
std::string catalog_queries(std::span<const std::string> tables);
/// In the order of `tables`. One that the catalog does not show has no columns.
std::vector<Schema> read_catalog(std::span<const std::string> tables, std::span<const Result> results);
/// One more statement, for what only people want to know.
std::string partitions_query(std::span<const std::string> tables);
void add_partitions(std::span<Schema> schemas, const Result& result);

/// `declared` is a type as `information_schema` prints it, such as `int(10) unsigned`.
ColumnType column_type(std::string_view declared);

}  // namespace gmsync::mysql
