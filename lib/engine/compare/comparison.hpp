#pragma once

#include "engine/common/row_spool.hpp"
#include "engine/compare/change_list.hpp"
#include "engine/compare/matching.hpp"
#include "engine/compare/recent_rows_spool.hpp"
#include "engine/compare/scan_stats.hpp"
#include "policy/changes.hpp"
#include "policy/evolution.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// Finds how the warehouse differs from the source, and then hands out the differences as changes. It writes nothing.
class Comparison {
public:
    struct Totals {
        std::int64_t added = 0;
        std::int64_t changed = 0;
        std::int64_t gone = 0;
        std::int64_t stored = 0;  ///< live rows that the warehouse turned out to have
    };
    using ChangeSink = std::function<void(const RowBatch& rows, std::vector<Change>& changes)>;

    /// The source's rows are spooled for for_each_changed(). Past `spool_disk_bytes` they are read again instead.
    Comparison(const SourceRows& source, TableSnapshot& stored, const Evolution& evolution, ScanStats& stats,
               const JobContext& context, std::uint64_t spool_disk_bytes);

    /// From now on, only these stored rows can count as gone. They are sorted.
    void limit_gone_to(std::vector<RowId> rows) { may_be_gone_ = std::move(rows); }
    /// Says where changes are likely. If they are all there, even a table that outgrows the spool is read only once.
    void expect_changes(const Since& since);
    /// The source has no row older than `oldest`, so compare_all() need not wait for it to find such stored rows gone.
    /// It passes them to `sink` on another thread, but only if the warehouse has `live_rows`. Totals::gone leaves them
    /// out.
    void hand_out_purged_early(WallTime oldest, std::int64_t live_rows, ChangeSink sink);

    Totals compare_all();
    /// Also reads the warehouse's values, and so finds the rows that no longer match their stored fingerprints.
    Totals compare_and_repair(const TableState& state);
    /// Compares only the rows past the watermarks. A row counts as gone here only if another has taken its key.
    Totals compare_recent(std::vector<Since> recent);

    void for_each_gone(const ChangeSink& sink);
    /// Hands out the changes that carry a source row, with those rows. An insert has no id yet.
    void for_each_changed(const ChangeSink& sink);

private:
    struct SourceEntry {
        Fingerprint fingerprint;
        std::uint64_t ordinal;
        Refresh refresh;
    };
    struct StoredEntry {
        Fingerprint fingerprint;
        RowId id;
        Refresh refresh;
        std::int64_t stored_key;
    };
    /// Says what to do with the source's row number `ordinal`.
    struct Action {
        std::uint64_t ordinal;
        Op op;
        bool takes_key;
        RowId id;
        std::int64_t stored_key;
        Hash content;
    };

    struct EarlyPurge {
        WallTime oldest;
        std::int64_t live_rows;
        ChangeSink sink;
    };

    /// Returns the fingerprints by which these rows are compared.
    std::vector<Fingerprint> take_source(RowBatch&& rows);
    void take_stored(const StoredFingerprint& row, const Fingerprint& compared);
    void scan_stored_side();
    Totals compare_with(const std::function<void()>& read_stored_side);
    Totals decide_all();

    const SourceRows& source_;
    TableSnapshot& stored_;
    const Evolution& evolution_;
    ScanStats& stats_;
    const JobContext& context_;
    Fingerprinter fingerprinter_;
    std::optional<SharedFingerprinter> shared_fingerprinter_;
    std::uint64_t rows_read_ = 0;
    std::int64_t rows_stored_ = 0;
    RowSpool spool_;
    std::optional<RecentRowsSpool> recent_;  ///< unset as soon as another row turns out to have changed
    Matching<SourceEntry, StoredEntry> matching_;
    Partitions<Action> actions_;
    ChangeList gone_;
    std::optional<std::vector<RowId>> may_be_gone_;
    std::optional<EarlyPurge> early_purge_;
};

}  // namespace gmsync
