#pragma once

#include "ports/warehouse.hpp"
#include "warehouses/sql/row_codec.hpp"

namespace gmsync::sql {

/// Holds the temporary table through which a transaction's changes go, a batch at a time. It is empty between calls.
class Stage {
public:
    Stage(const Database& database, const Layout& layout, RowEncoder& encoder);

    /// These implement the ports' methods of the same names.
    SealedRecords apply(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp);
    std::int64_t open_versions(std::span<const FirstVersion> versions, CommitStamp stamp);
    /// Call this before the commit. A rollback drops the table by itself.
    void drop();

private:
    void write(const RowBatch& rows, const Change& change, std::int64_t seq);

    const Database& database_;
    const Layout& layout_;
    RowEncoder& encoder_;
    TemporaryTable table_;
    std::unique_ptr<RowWriter> writer_;
};

}  // namespace gmsync::sql
