#pragma once

#include "engine/common/budget.hpp"
#include "engine/common/row_spool.hpp"
#include "model/read_request.hpp"

namespace gmsync {

/// Keeps the recent rows of a table that is too large to spool. On most days no other row has changed, and so the
/// source need not be read a second time.
class RecentRowsSpool {
public:
    /// The rows are recent by their cell at position `cursor`.
    RecentRowsSpool(const Since& since, std::size_t cursor, const Zone& zone, const Budget& budget)
        : since_(since), cursor_(cursor), zone_(zone), spool_(0, budget.spool_disk_bytes), limit_(budget.batch) {}

    /// `ordinal` is the row's number in the source's order, and has to rise.
    void offer(const RowBatch& rows, std::size_t row, std::uint64_t ordinal);
    [[nodiscard]] bool has(std::uint64_t ordinal) const;
    void replay(const std::function<void(const RowBatch& rows, std::size_t row, std::uint64_t ordinal)>& visit);

private:
    Since since_;
    std::size_t cursor_;
    Zone zone_;
    RowSpool spool_;
    BatchLimit limit_;
    std::optional<RowBatch> open_;
    std::vector<std::uint64_t> ordinals_;
};

}  // namespace gmsync
