#pragma once

#include "engine/follow/log_queue.hpp"
#include "ports/table_snapshot.hpp"

namespace gmsync {

/// Puts a backlog roughly into the order of its rows' ids, so that the warehouse writes each page once and not for
/// every batch. The changes to one key keep their order.
class BacklogSorter {
public:
    explicit BacklogSorter(TableSnapshot& table);

    /// Takes images that need no completing. It returns false, and takes none, if an update changes its row's key.
    bool add(const RowBatch& rows, std::span<const LoggedImage> images, std::span<const Fingerprint> fingerprints);
    /// Empties the sorter. The table must not have changed since the first add().
    LogQueue take();

private:
    TableSnapshot& table_;
    std::vector<LogQueue> ranges_;  ///< the last is for keys that no live row has
};

}  // namespace gmsync
