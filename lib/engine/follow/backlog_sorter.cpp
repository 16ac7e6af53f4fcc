#include "engine/follow/backlog_sorter.hpp"

#include <algorithm>

namespace gmsync {
namespace {

constexpr RowId id_ranges = 32;
constexpr std::size_t memory_per_range = std::size_t{128} << 10U;

}  // namespace

BacklogSorter::BacklogSorter(TableSnapshot& table) : table_(table) {
    for (RowId range = 0; range <= id_ranges; ++range) ranges_.emplace_back(memory_per_range);
}

bool BacklogSorter::add(const RowBatch& rows, std::span<const LoggedImage> images,
                        std::span<const Fingerprint> fingerprints) {
    std::vector<Hash> keys;
    for (std::size_t row = 0; row < images.size(); ++row) {
        const bool is_update = images[row].role == LoggedImage::Role::AfterUpdate;
        if (is_update && fingerprints[row].key != keys.back()) return false;
        keys.push_back(fingerprints[row].key);
    }
    std::map<Hash, RowId> ids;
    for (const StoredFingerprint& row : table_.rows().lookup(Presence::Live, keys)) {
        RowId& least = ids.try_emplace(row.fingerprint.key, row.id).first->second;
        least = std::min(least, row.id);
    }
    const RowId ids_per_range = table_.state().value().last_row_id / id_ranges + 1;
    for (std::size_t row = 0; row < images.size(); ++row) {
        const auto id = ids.find(keys[row]);
        const RowId range = id == ids.end() ? id_ranges : std::clamp<RowId>(id->second / ids_per_range, 0, id_ranges);
        ranges_[range].add(rows, row, images[row]);
    }
    return true;
}

LogQueue BacklogSorter::take() {
    LogQueue sorted;
    for (LogQueue& range : ranges_) {
        range.commit();
        range.drain(BatchLimit(), [&](const RowBatch& rows, std::span<const LoggedImage> images) {
            for (std::size_t row = 0; row < images.size(); ++row) sorted.add(rows, row, images[row]);
        });
    }
    sorted.commit();
    return sorted;
}

}  // namespace gmsync
