#pragma once

#include <functional>
#include <optional>

#include "sources/mysql/binlog/definition.hpp"

namespace gmsync::mysql::binlog {

/// A change to a table that foreign keys may carry on to another, which the log then does not show.
struct CascadeCause {
    TableName table;
    bool is_delete = false;
    /// Of an update: the column that matters, or none if its place is unknown.
    std::optional<std::size_t> column;
};

using DefinitionLookup = std::function<const Definition&(const TableName&)>;

/// All that may change `child`, directly or through a chain. What the lookup returns must last throughout.
std::vector<CascadeCause> cascade_causes(const TableName& child, const DefinitionLookup& definition_of);

}  // namespace gmsync::mysql::binlog
