#pragma once

#include "engine/matching.hpp"
#include "engine/row_spool.hpp"
#include "engine/survey.hpp"
#include "policy/changes.hpp"
#include "policy/evolution.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// Finds how the warehouse differs from the source, and then hands out those differences. It writes nothing.
class Comparison {
public:
    struct Totals {
        std::int64_t added = 0;
        std::int64_t changed = 0;
        std::int64_t gone = 0;
        std::int64_t held = 0;  ///< live rows that the warehouse turned out to have
    };
    using ChangeSink = std::function<void(const RowBatch& rows, std::vector<Change>& changes)>;

    /// Past `spool_disk_bytes`, rows are not kept but read again.
    Comparison(const SourceRows& source, TableReader& held, const Evolution& evolution, Survey& survey,
               const Workspace& workspace, std::uint64_t spool_disk_bytes);

    Totals compare_whole();
    /// Reads the warehouse's values too, and mends the rows that are not as `state` and their prints say.
    Totals compare_and_mend(const TableState& state);
    /// A row counts as gone here only if another has taken its key.
    Totals compare_recent(std::vector<Since> recent);

    void for_each_gone(const ChangeSink& sink);
    /// The changes that need a row of the source; an insert has no id yet.
    void for_each_changed(const ChangeSink& sink);

private:
    struct SourceEntry {
        Print print;
        std::uint64_t ordinal;
        Renewal renewal;
    };
    struct HeldEntry {
        Print print;
        RowId id;
        Renewal renewal;
        std::int64_t stored_key;
    };
    /// What to do with the source's row number `ordinal`.
    struct Action {
        std::uint64_t ordinal;
        Op op;
        bool takes_key;
        RowId id;
        std::int64_t held_key;
        Hash content;
    };

    /// Returns the prints that are compared.
    std::vector<Print> take_source(RowBatch&& rows);
    void take_held(const Held& row, const Print& compared);
    void scan_held();
    Totals compare_with(const std::function<void()>& read_held);
    Totals decide();

    const SourceRows& source_;
    TableReader& held_;
    const Evolution& evolution_;
    Survey& survey_;
    const Workspace& workspace_;
    Printer printer_;
    std::optional<Printer> bridge_;
    std::uint64_t rows_read_ = 0;
    std::int64_t rows_held_ = 0;
    RowSpool spool_;
    Matching<SourceEntry, HeldEntry> matching_;
    Partitions<Action> actions_;
    Partitions<Change> gone_;
};

}  // namespace gmsync
