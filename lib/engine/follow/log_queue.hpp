#pragma once

#include <memory>

#include "engine/common/row_spool.hpp"
#include "model/log_entry.hpp"

namespace gmsync {

/// Says what part one row of a batch plays in the log.
struct LoggedImage {
    enum class Role : std::uint8_t { Inserted, BeforeUpdate, AfterUpdate, Deleted };

    Instant committed_at;
    Role role = Role::Inserted;
    UnknownCells unknown;
    bool has_left_filter = false;  ///< and was not deleted in the source
    bool may_be_filtered = false;  ///< so the archive need not have the old row
};

/// Holds one table's logged changes until they are committed together. It spills them to disk if they are many.
class LogQueue {
public:
    /// An update's two rows are never in different batches.
    using Sink = std::function<void(const RowBatch& rows, std::span<const LoggedImage> images)>;

    LogQueue() = default;
    explicit LogQueue(std::size_t memory_bytes) : memory_bytes_(memory_bytes) {}

    void add(const LoggedRows& logged, Instant committed_at);
    void add(const RowBatch& rows, std::size_t row, const LoggedImage& image);
    /// Marks the rows so far as belonging to transactions that the source has committed.
    void commit() { committed_ = rows_; }
    [[nodiscard]] bool has_committed() const { return committed_ > 0; }
    [[nodiscard]] bool has_uncommitted() const { return rows_ > committed_; }
    [[nodiscard]] bool has_spilled() const { return spool_ != nullptr; }
    /// Passes on the rows of committed transactions, and drops the others.
    void drain(BatchLimit limit, const Sink& sink);

private:
    std::size_t memory_bytes_ = std::size_t{2} << 20U;
    std::unique_ptr<RowSpool> spool_;
    std::optional<RowBatch> open_;  ///< each row ends in a cell that holds its LoggedImage
    std::size_t rows_ = 0;
    std::size_t committed_ = 0;
};

}  // namespace gmsync
