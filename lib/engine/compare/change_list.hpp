#pragma once

#include <functional>

#include "engine/common/partitions.hpp"

namespace gmsync {

/// Collects any number of changes to stored rows, and hands them out in the order of the rows' ids. That is much the
/// order of their pages, so the warehouse writes each page once.
class ChangeList {
public:
    explicit ChangeList(std::size_t chunk_bytes) : chunk_bytes_(chunk_bytes), unsorted_(chunk_bytes) {}

    void add(const Change& change);
    [[nodiscard]] std::size_t size() const { return unsorted_.size(); }
    /// Empties the list, a batch at a time.
    void take_each(const std::function<void(std::vector<Change>&)>& visit);

private:
    std::size_t chunk_bytes_;
    Partitions<Change> unsorted_;
    RowId least_id_ = INT64_MAX;
    RowId greatest_id_ = INT64_MIN;
};

}  // namespace gmsync
