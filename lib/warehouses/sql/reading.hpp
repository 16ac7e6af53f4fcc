#pragma once

#include "ports/warehouse.hpp"
#include "warehouses/sql/session.hpp"

namespace gmsync::sql {

/// Gives a FROM clause that has a table as `t`. If there are keys, it has only the rows whose keys share their first
/// half with one of them.
std::string rows_of(const Dialect& dialect, const std::string& table, std::span<const Hash> keys);

/// Reads one table's rows and versions, within whatever transaction is open.
class Reading {
public:
    Reading(const Database& database, const Layout& layout) : database_(database), layout_(layout) {}

    void scan_fingerprints(const std::function<void(const StoredFingerprint&)>& sink) const;
    void scan_values(Presence presence, std::span<const ColumnId> columns, const ValueBatchSink& sink) const;
    void scan_rows(const RowFilter& filter, const std::function<void(StoredRow&&)>& sink) const;
    /// Gives the list that scan_selected() reads, of the table `t`. If no columns are `wanted`, all are.
    [[nodiscard]] std::string select_list(std::span<const ColumnId> wanted) const;
    void scan_selected(const std::string& select, std::span<const ColumnId> wanted,
                       const std::function<void(StoredRow&&)>& sink) const;
    [[nodiscard]] std::vector<StoredFingerprint> lookup(Presence presence, std::span<const Hash> keys) const;

private:
    /// A scan of a few columns leaves the hashes out, since they would be half of what it transfers.
    enum class Hashes { Read, Zero };

    [[nodiscard]] std::string fingerprint_columns(Hashes hashes = Hashes::Read) const;
    [[nodiscard]] StoredFingerprint read_fingerprint(Record& row) const;
    [[nodiscard]] std::string is_present(Presence presence, std::string_view column) const;

    const Database& database_;
    const Layout& layout_;
};

/// Gives ` AND …` for the rows `t` that may have all of `equal`, and one of `any_equal` if there are any.
std::string may_have_values(const Database& database, const Layout& layout, Part part,
                            std::span<const ColumnValue> equal, std::span<const ColumnValue> any_equal);

/// Reads these columns of a record from position `first` on, into a row that has all of the layout's.
Values read_row(Record& row, std::size_t first, const Layout& layout, std::span<const ColumnId> columns,
                const Zone& zone);

}  // namespace gmsync::sql
