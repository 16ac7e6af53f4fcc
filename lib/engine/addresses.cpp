#include "engine/addresses.hpp"

#include <set>

namespace gmsync {
namespace {

struct Wanted {
    explicit Wanted(std::span<const Address> addresses) {
        for (const Address address : addresses) {
            keys.push_back({address.key});
            ids.insert(address.id);
        }
    }

    std::vector<Hash> keys;
    std::set<RowId> ids;
};

}  // namespace

void AddressList::for_each_lot(const std::function<void(std::span<const Address>)>& visit) {
    constexpr std::size_t lot_bytes = std::size_t{4} << 20U;
    entries_.take_each([&](std::span<const Entry> piece) {
        std::vector<Address> lot;
        std::size_t bytes = 0;
        for (const Entry& entry : piece) {
            lot.push_back(entry.address);
            if ((bytes += entry.bytes) < lot_bytes) continue;
            visit(std::exchange(lot, {}));
            bytes = 0;
        }
        if (!lot.empty()) visit(lot);
    });
}

std::vector<StoredRow> fetch_rows(TableReader& table, std::span<const Address> addresses) {
    std::vector<StoredRow> rows;
    if (addresses.empty()) return rows;
    const Wanted wanted(addresses);
    table.scan_stored({.keys = wanted.keys}, [&](StoredRow&& row) {
        if (wanted.ids.contains(row.held.id)) rows.push_back(std::move(row));
    });
    std::ranges::sort(rows, {}, [](const StoredRow& row) { return row.held.id; });
    return rows;
}

std::vector<Version> fetch_versions(TableReader& table, std::span<const Address> addresses) {
    std::vector<Version> versions;
    if (addresses.empty()) return versions;
    const Wanted wanted(addresses);
    table.scan_versions({.order = VersionOrder::Any, .keys = wanted.keys}, [&](Version&& version) {
        if (wanted.ids.contains(version.id)) versions.push_back(std::move(version));
    });
    std::ranges::sort(versions, {}, &Version::id);
    return versions;
}

StoredRow* find_row(std::span<StoredRow> fetched, RowId id) {
    const auto found = std::ranges::lower_bound(fetched, id, {}, [](const StoredRow& row) { return row.held.id; });
    return found != fetched.end() && found->held.id == id ? &*found : nullptr;
}

}  // namespace gmsync
