#pragma once

#include <vector>

#include "sources/mysql/binlog/tokens.hpp"

namespace gmsync::mysql::binlog {

struct ForeignKey {
    /// What a change to the parent does to the child's rows.
    enum class Rule { Nothing, Cascade, Overwrite };

    std::vector<std::string> columns;
    TableName parent;
    std::vector<std::string> parent_columns;
    Rule on_delete = Rule::Nothing;
    Rule on_update = Rule::Nothing;
};

/// What reading a table's rows in the log depends on, beyond what a Schema tells.
struct Definition {
    std::vector<std::string> columns;
    /// The server adds these to each row, after the others, for indexes on expressions or on the hash of a value.
    std::size_t index_columns = 0;
    /// The log holds its history rows like any others, and a delete as an update.
    bool is_versioned = false;
    /// Those that a query may give otherwise than the log: YEAR(2), and virtual ones that each session computes in its
    /// own way.
    std::vector<std::string> misleading_columns;
    std::vector<ForeignKey> foreign_keys;
};

/// From the answer to SHOW CREATE TABLE, with every name quoted. An account with only SELECT sees no other source.
Definition read_definition(std::string_view create_table, std::string_view database);

}  // namespace gmsync::mysql::binlog
