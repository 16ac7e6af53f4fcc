#include "engine/common/stored_records.hpp"

#include <set>

namespace gmsync {
namespace {

struct Wanted {
    explicit Wanted(std::span<const RowLocator> locators) {
        for (const RowLocator locator : locators) {
            keys.push_back({locator.key});
            ids.insert(locator.id);
        }
    }

    std::vector<Hash> keys;
    std::set<RowId> ids;
};

}  // namespace

void LocatorList::for_each_batch(const std::function<void(std::span<const RowLocator>)>& visit) {
    constexpr std::size_t batch_bytes = std::size_t{4} << 20U;
    entries_.take_each([&](std::span<const Entry> piece) {
        std::vector<RowLocator> batch;
        std::size_t bytes = 0;
        for (const Entry& entry : piece) {
            batch.push_back(entry.locator);
            if ((bytes += entry.bytes) < batch_bytes) continue;
            visit(std::exchange(batch, {}));
            bytes = 0;
        }
        if (!batch.empty()) visit(batch);
    });
}

std::vector<StoredRow> fetch_rows(TableSnapshot& table, std::span<const RowLocator> locators) {
    std::vector<StoredRow> rows;
    if (locators.empty()) return rows;
    const Wanted wanted(locators);
    table.rows().scan_rows({.keys = wanted.keys}, [&](StoredRow&& row) {
        if (wanted.ids.contains(row.id)) rows.push_back(std::move(row));
    });
    std::ranges::sort(rows, {}, [](const StoredRow& row) { return row.id; });
    return rows;
}

std::vector<Version> fetch_versions(TableSnapshot& table, std::span<const RowLocator> locators) {
    std::vector<Version> versions;
    if (locators.empty()) return versions;
    const Wanted wanted(locators);
    table.history().scan_versions({.order = VersionOrder::Any, .keys = wanted.keys}, [&](Version&& version) {
        if (wanted.ids.contains(version.id)) versions.push_back(std::move(version));
    });
    std::ranges::sort(versions, {}, &Version::id);
    return versions;
}

void scan_versions_by_key(TableSnapshot& table, const VersionFilter& filter,
                          const std::function<void(std::span<const Version>)>& sink) {
    std::vector<Version> group;
    table.history().scan_versions(filter, [&](Version&& version) {
        if (!group.empty() && group.back().key != version.key) {
            sink(group);
            group.clear();
        }
        group.push_back(std::move(version));
    });
    if (!group.empty()) sink(group);
}

StoredRow* find_row(std::span<StoredRow> fetched, RowId id) {
    const auto found = std::ranges::lower_bound(fetched, id, {}, [](const StoredRow& row) { return row.id; });
    return found != fetched.end() && found->id == id ? &*found : nullptr;
}

}  // namespace gmsync
