#include "engine/compare/change_list.hpp"

#include "model/row_batch.hpp"

namespace gmsync {

void ChangeList::add(const Change& change) {
    unsorted_.append(change);
    least_id_ = std::min(least_id_, change.id);
    greatest_id_ = std::max(greatest_id_, change.id);
}

void ChangeList::take_each(const std::function<void(std::vector<Change>&)>& visit) {
    // The arithmetic is unsigned, since someone else may have stored a row under any id.
    const auto distance_to = [&](RowId id) {
        return static_cast<std::uint64_t>(id) - static_cast<std::uint64_t>(least_id_);
    };
    const std::uint64_t ids_per_range = distance_to(greatest_id_) / key_partitions + 1;
    Partitions<Change> ranges(chunk_bytes_);
    unsorted_.take_each([&](std::span<const Change> piece) {
        for (const Change& change : piece) ranges.add(distance_to(change.id) / ids_per_range, change);
    });

    std::vector<Change> batch;
    ranges.take_each([&](std::vector<Change>&& range) {
        std::ranges::sort(range, {}, &Change::id);
        for (const Change& change : range) {
            batch.push_back(change);
            if (batch.size() < BatchLimit().rows) continue;
            visit(batch);
            batch.clear();
        }
    });
    if (!batch.empty()) visit(batch);
}

}  // namespace gmsync
