#pragma once

#include <cstdint>

#include "model/row_batch.hpp"
#include "policy/paging.hpp"

namespace gmsync {

/// Limits one job's memory and temporary files, whatever the size of its tables.
struct Budget {
    BatchLimit batch;
    PageSizes pages;
    std::size_t queued_batches = 12;
    std::size_t chunk_bytes = std::size_t{32} << 10U;  ///< in memory, for each of a few hundred partitions
    std::size_t spool_memory_bytes = std::size_t{8} << 20U;
    /// A table that outgrows this on disk is read a second time, if any of its rows are needed.
    std::uint64_t spool_disk_bytes = std::uint64_t{96} << 20U;

    /// A single list holds only one chunk in memory, and not one for each partition, so its chunk can be larger.
    [[nodiscard]] std::size_t list_chunk_bytes() const { return chunk_bytes * 32; }

    [[nodiscard]] Budget shared_by(std::size_t jobs) const {
        Budget share = *this;
        share.batch.bytes /= (jobs + 1) / 2;
        share.chunk_bytes /= jobs;
        share.spool_memory_bytes /= jobs;
        return share;
    }
};

}  // namespace gmsync
