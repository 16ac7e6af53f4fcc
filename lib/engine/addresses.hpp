#pragma once

#include "engine/partitions.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// Rows or versions that a scan has picked, to be dealt with once it is over: no sink may call back into its table.
class AddressList {
public:
    /// `bytes` is about the memory that the record will take.
    void add(Address address, std::size_t bytes) { entries_.append({address, bytes}); }
    [[nodiscard]] std::int64_t size() const { return static_cast<std::int64_t>(entries_.size()); }
    /// Once only. Each lot is small enough to be held in memory.
    void for_each_lot(const std::function<void(std::span<const Address>)>& visit);

private:
    struct Entry {
        Address address;
        std::size_t bytes;
    };
    Partitions<Entry> entries_{std::size_t{256} << 10U};
};

/// In the order of their ids.
std::vector<StoredRow> fetch_rows(TableReader& table, std::span<const Address> addresses);
std::vector<Version> fetch_versions(TableReader& table, std::span<const Address> addresses);

/// Among what fetch_rows() gave; null if it is not there.
StoredRow* find_row(std::span<StoredRow> fetched, RowId id);

}  // namespace gmsync
