#pragma once

#include <string_view>

#include "db/service/column_list.hpp"

// These read the columns out of a part of a file. They throw UnreadableSchema.
namespace gmsync::s3 {

/// Takes the start of a Parquet file's footer, which must reach to the end of the schema.
void add_parquet_columns(std::string_view footer, service::ColumnList& columns);

/// Takes the start of a file, or all of it, and returns the separator.
char add_csv_columns(std::string_view start, bool is_whole_file, service::ColumnList& columns);

}  // namespace gmsync::s3
