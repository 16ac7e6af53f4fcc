#pragma once

#include "engine/common/stored_records.hpp"
#include "ports/table_transaction.hpp"

namespace gmsync {

/// Collects, during a scan, the rows or the versions that TableEditor is to remove afterwards.
class RecordsToRemove {
public:
    void add(const StoredRow& row);
    void add(const Version& version);

    [[nodiscard]] std::int64_t size() const { return locators_.size(); }

private:
    friend class TableEditor;

    LocatorList locators_;
    ArchiveChecksum checksum_;
};

/// Every job but a recovery alters stored rows and versions through this editor, which keeps the checksums in `state`
/// true.
///
/// It subtracts what was really there and adds what is really there now, reading both from the warehouse. It never
/// computes a checksum afresh, so damage that was done before an edit still shows after it.
class TableEditor {
public:
    TableEditor(TableTransaction& transaction, TableState& state) : transaction_(transaction), state_(state) {}

    /// Creates or grows the table, and puts the layout that results into the state.
    void reshape(const Layout& wanted);
    /// Moves the state's last row id past any rows that someone else has inserted. Only the first call runs a query.
    void skip_taken_ids();
    /// A row may have several changes, each of which names the one before it.
    void apply(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp);
    std::int64_t close_outdated_versions(WallTime boundary, CommitStamp stamp);

    // These rewrite records. `old` must be as it was read in this transaction, and may be fewer than `next`.
    void replace(std::span<const StoredRow> old, std::span<const StoredRow> next);
    void replace(std::span<const Version> old, std::span<const Version> next);
    // These fetch the records a batch at a time, and store what `change` makes of each.
    void rewrite_rows(LocatorList& rows, const std::function<void(StoredRow&)>& change);
    void rewrite_versions(LocatorList& versions, const std::function<void(Version&)>& change);
    /// Each locator's id is an offset. `change` also sees the events between those, and returns whether it changed one.
    void rewrite_events(LocatorList& events, const std::function<bool(Event&)>& change);
    /// Compacts the topic as RecordEditor::compact_events() says.
    void compact_events(std::int64_t first, std::int64_t last);
    void remove_rows(RecordsToRemove& rows);
    void remove_versions(RecordsToRemove& versions);

private:
    TableTransaction& transaction_;
    TableState& state_;
    bool has_skipped_taken_ids_ = false;
};

}  // namespace gmsync
