#pragma once

#include <cstdint>

namespace gmsync {

/// Counts the records that may never change again, and sums their hashes. A sum can be kept up without reading them
/// all.
struct ArchiveChecksum {
    std::int64_t count = 0;
    std::uint64_t sum = 0;

    void operator+=(ArchiveChecksum more) { *this = {count + more.count, sum + more.sum}; }
    void operator-=(ArchiveChecksum less) { *this = {count - less.count, sum - less.sum}; }
    bool operator==(const ArchiveChecksum&) const = default;
};

/// Sums the gone rows of a table, and the closed versions of its zipper.
struct SealedRecords {
    ArchiveChecksum gone;
    ArchiveChecksum closed;
};

}  // namespace gmsync
