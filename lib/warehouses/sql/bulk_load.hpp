#pragma once

#include "ports/warehouse.hpp"
#include "warehouses/sql/row_codec.hpp"

namespace gmsync::sql {

/// Writes the rows of a first load, and their first versions, by the database's bulk path.
class BulkLoad {
public:
    BulkLoad(const Database& database, const Layout& layout, RowEncoder& encoder, TableAge age);

    void append(const RowBatch& rows, std::span<const Change> changes, std::int64_t seq);
    /// Writes the versions that are still waiting.
    void finish();

private:
    struct Waiting {
        RowBatch rows;
        std::vector<Change> changes;
        std::int64_t seq;
    };

    void write_versions(const RowBatch& rows, std::span<const Change> changes, std::int64_t seq);

    const Layout& layout_;
    RowEncoder& encoder_;
    std::unique_ptr<RowWriter> rows_;
    std::unique_ptr<RowWriter> versions_;
    std::vector<Waiting> waiting_;
    std::size_t waiting_bytes_ = 0;
};

}  // namespace gmsync::sql
