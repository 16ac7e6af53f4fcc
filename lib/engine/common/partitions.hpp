#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

#include "engine/common/spill_file.hpp"
#include "model/change.hpp"

namespace gmsync {

/// Rows are split by key hash into this many partitions, so that a comparison holds only one in memory at a time.
inline constexpr std::size_t key_partitions = 256;

inline std::size_t partition_of(Hash key) {
    return static_cast<std::uint64_t>(key.first) % key_partitions;
}

/// Holds lists of records that may outgrow memory. Each keeps its last chunk in memory, and spills the rest to disk.
template <typename Record>
class Partitions {
    static_assert(std::is_trivially_copyable_v<Record>);

public:
    explicit Partitions(std::size_t chunk_bytes) : chunk_records_(chunk_bytes / sizeof(Record) + 1) {}

    void add(std::size_t index, const Record& record) {
        if (index >= partitions_.size()) partitions_.resize(index + 1);
        Partition& partition = partitions_[index];
        if (partition.tail.size() == partition.tail.capacity()) {
            partition.tail.reserve(std::min(2 * partition.tail.size() + 8, chunk_records_));
        }
        partition.tail.push_back(record);
        ++size_;
        if (partition.tail.size() < chunk_records_) return;
        partition.chunks.push_back(file_.append(std::as_bytes(std::span(partition.tail))));
        partition.tail.clear();
    }

    /// Uses the partitions as one long list, which take_each() gives back in pieces.
    void append(const Record& record) {
        constexpr std::size_t piece = 8192;
        const std::size_t index = size_ / piece;
        if (index > 0 && size_ % piece == 0) retire(partitions_[index - 1]);
        add(index, record);
    }

    /// Empties a partition. Its records come in the order in which they were added.
    std::vector<Record> take(std::size_t index) {
        if (index >= partitions_.size()) return {};
        const Partition partition = std::exchange(partitions_[index], {});
        const std::size_t spilled = partition.chunks.size() * chunk_records_;
        std::vector<Record> records(spilled + partition.retired + partition.tail.size());
        for (std::size_t i = 0; i < partition.chunks.size(); ++i) {
            read(partition.chunks[i], std::span(records).subspan(i * chunk_records_, chunk_records_));
        }
        read(partition.retired_at, std::span(records).subspan(spilled, partition.retired));
        std::ranges::copy(partition.tail, records.end() - partition.tail.size());
        return records;
    }

    /// Empties every partition, in order, and passes its records to `visit`.
    template <typename Visit>
    void take_each(const Visit& visit) {
        for (std::size_t index = 0; index < partitions_.size(); ++index) visit(take(index));
    }

    /// Counts all records that were ever added, also those that have been taken.
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    struct Partition {
        std::vector<std::uint64_t> chunks;
        std::vector<Record> tail;
        std::uint64_t retired_at = 0;
        std::size_t retired = 0;
    };

    /// Moves the tail of a partition that is complete out of memory.
    void retire(Partition& partition) {
        partition.retired = partition.tail.size();
        partition.retired_at = file_.append(std::as_bytes(std::span(partition.tail)));
        partition.tail = std::vector<Record>();
    }
    void read(std::uint64_t offset, std::span<Record> into) const { file_.read(offset, std::as_writable_bytes(into)); }

    std::size_t chunk_records_;
    std::size_t size_ = 0;
    std::vector<Partition> partitions_;
    SpillFile file_;
};

}  // namespace gmsync
