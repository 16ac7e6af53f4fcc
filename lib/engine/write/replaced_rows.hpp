#pragma once

#include "engine/common/stored_records.hpp"

namespace gmsync {

/// Holds the rows as they were before their changes: in the warehouse, or as an earlier change of the batch left them.
class ReplacedRows {
public:
    /// Fetches the stored rows of the changes whose ops are `wanted`.
    ReplacedRows(TableSnapshot& table, const Layout& layout, const RowBatch& rows, std::span<const Change> changes,
                 const std::function<bool(Op)>& wanted);

    /// Gives each row once. One from the batch has only its live values, and is not stored yet.
    std::optional<StoredRow> take(const Change& change);

private:
    const RowBatch& rows_;
    std::vector<ColumnId> columns_;
    std::size_t width_;
    std::vector<StoredRow> stored_;
};

}  // namespace gmsync
