#include "engine/write/replaced_rows.hpp"

namespace gmsync {

ReplacedRows::ReplacedRows(TableSnapshot& table, const Layout& layout, const RowBatch& rows,
                           std::span<const Change> changes, const std::function<bool(Op)>& wanted)
    : rows_(rows), columns_(layout.live_columns()), width_(layout.columns.size()) {
    std::vector<RowLocator> locators;
    for (const Change& change : changes) {
        if (wanted(change.op) && !change.replaces) locators.push_back({change.stored_key, change.id});
    }
    stored_ = fetch_rows(table, locators);
}

std::optional<StoredRow> ReplacedRows::take(const Change& change) {
    if (change.replaces) return StoredRow{.values = as_values(rows_, *change.replaces, columns_, width_)};
    StoredRow* stored = find_row(stored_, change.id);
    return stored == nullptr ? std::nullopt : std::optional(std::move(*stored));
}

}  // namespace gmsync
