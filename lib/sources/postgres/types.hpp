#pragma once

#include "db/text_query.hpp"
#include "model/column_type.hpp"

namespace gmsync::postgres {

/// What a column's values are, whatever domains lie over its type.
struct BaseType {
    ColumnType type;
    bool is_known = true;
    /// Whether its text reads back as the same value, and compares by PostgreSQL's own operators.
    bool is_ordered = false;
};

/// A query for `selected`, and then what base_type() reads. `from` has to give `atttypid` and `atttypmod`.
std::string with_base_types(std::string_view selected, std::string_view from);
/// Of a row of that query.
BaseType base_type(const TextRow& row);

/// The canonical text of a value as the server prints it. It points into `text` or `scratch`.
std::string_view source_value(ColumnType type, std::string_view text, std::string& scratch);

}  // namespace gmsync::postgres
