#include "engine/compare/gone_rows.hpp"
#include "policy/backfilling.hpp"

namespace gmsync {

void GoneRows::confirm(Comparison& second, const ScanStats& stats, const Budget& budget) {
    // They are matched by fingerprint and not by id, since of several equal rows each comparison may pick another.
    Matching<Change, Change> both(budget.chunk_bytes);
    first_.for_each_gone([&](const RowBatch& /*none*/, const std::vector<Change>& changes) {
        for (const Change& change : changes) both.add_stored(change);
    });
    second.for_each_gone([&](const RowBatch& /*none*/, const std::vector<Change>& changes) {
        for (const Change& change : changes) both.add_source(change);
    });
    confirmed_.emplace(budget.chunk_bytes);
    both.pair_all(Identity::Key, [&](const Change* later, const Change* earlier) {
        if (later != nullptr && earlier != nullptr && later->fingerprint == earlier->fingerprint)
            confirmed_->add(*earlier);
    });
    count_ = static_cast<std::int64_t>(confirmed_->size());
    source_rows_ = std::max(source_rows_, stats.rows());
    floor_ = std::min(floor_, stats.floor());
}

void GoneRows::find_filtered(Snapshot& snapshot, const Layout& layout, const JobContext& context) {
    FingerprintSpec identity = FingerprintSpec::of(layout);
    if (!identity.key.empty()) identity.content = identity.key;
    std::vector<const SourceColumn*> columns;
    for (const ColumnId id : identity.content)
        columns.push_back(snapshot.schema().find(layout.columns[id].source_name));
    if (identity.age) columns.push_back(snapshot.schema().find(layout.columns[*identity.age].source_name));
    const SourceRows outside(snapshot, reading_only(layout, columns), context, 0);

    Matching<StoredFingerprint, Change> both(context.budget.chunk_bytes);
    for_each([&](const RowBatch& /*none*/, const std::vector<Change>& changes) {
        for (const Change& change : changes) both.add_stored(change);
    });
    Fingerprinter fingerprinter(identity, outside.columns(), context.zone);
    outside.read_outside_filter([&](RowBatch&& rows) {
        for (const Fingerprint& fingerprint : fingerprinter.compute_all(rows)) both.add_source({0, fingerprint});
    });
    confirmed_.emplace(context.budget.chunk_bytes);
    both.pair_all(identity_of(layout), [&](const StoredFingerprint* row, const Change* gone) {
        if (gone == nullptr) return;
        Change change = *gone;
        if (row != nullptr && is_same_row(row->fingerprint, change.fingerprint, identity_of(layout))) {
            change.reason = GoneReason::Filtered;
            ++filtered_;
        }
        confirmed_->add(change);
    });
}

void GoneRows::for_each(const Comparison::ChangeSink& sink) {
    if (!confirmed_) return first_.for_each_gone(sink);
    confirmed_->take_each([&](std::vector<Change>& changes) { sink(RowBatch(), changes); });
}

}  // namespace gmsync
