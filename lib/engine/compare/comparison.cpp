#include "engine/compare/comparison.hpp"

#include <future>

#include "engine/compare/stored_rows_audit.hpp"
#include "messages/sync.hpp"
#include "policy/floor.hpp"

namespace gmsync {
namespace {

/// Actions are sorted back into the source's order this many rows at a time, which bounds their memory.
constexpr std::uint64_t rows_per_stretch = 1U << 17U;

template <typename Entry>
std::optional<ComparedRow> as_compared_row(const Entry* entry) {
    return entry == nullptr ? std::nullopt : std::optional(ComparedRow{entry->fingerprint, entry->refresh});
}

Change gone_change(RowId id, std::int64_t stored_key, const Fingerprint& fingerprint) {
    return {.op = Op::Gone, .id = id, .stored_key = stored_key, .fingerprint = fingerprint};
}

Error changed_meanwhile() {
    return {Fault::Transient, msg::source_changed_between_reads()};
}

}  // namespace

Comparison::Comparison(const SourceRows& source, TableSnapshot& stored, const Evolution& evolution, ScanStats& stats,
                       const JobContext& context, std::uint64_t spool_disk_bytes)
    : source_(source),
      stored_(stored),
      evolution_(evolution),
      stats_(stats),
      context_(context),
      fingerprinter_(evolution.layout, context.zone),
      spool_(context.budget.spool_memory_bytes, spool_disk_bytes),
      matching_(context.budget.chunk_bytes),
      actions_(context.budget.chunk_bytes / 4),
      gone_(context.budget.chunk_bytes) {
    if (evolution.shared_spec) shared_fingerprinter_.emplace(*evolution.shared_spec, source, context.zone);
}

void Comparison::expect_changes(const Since& since) {
    const std::size_t cursor = position_of(evolution_.layout.find(since.column->name).value(), source_.columns());
    recent_.emplace(since, cursor, context_.zone, context_.budget);
}

void Comparison::hand_out_purged_early(WallTime oldest, std::int64_t live_rows, ChangeSink sink) {
    early_purge_ = {oldest, live_rows, std::move(sink)};
}

std::vector<Fingerprint> Comparison::take_source(RowBatch&& rows) {
    std::vector<Fingerprint> fingerprints = fingerprinter_.compute_all(rows);
    stats_.add(rows, fingerprints);
    for (std::size_t row = 0; row < fingerprints.size(); ++row) {
        const Fingerprint to_store = fingerprints[row];
        if (shared_fingerprinter_) fingerprints[row] = shared_fingerprinter_->compute(rows, row);
        if (recent_) recent_->offer(rows, row, rows_read_);
        matching_.add_source(
            {fingerprints[row], rows_read_++, refresh_needed(to_store, fingerprints[row], evolution_.column_returned)});
    }
    spool_.add(std::move(rows));
    return fingerprints;
}

void Comparison::take_stored(const StoredFingerprint& row, const Fingerprint& compared) {
    ++rows_stored_;
    matching_.add_stored({compared, row.id, row.fingerprint == compared ? Refresh::None : Refresh::Fingerprint,
                          row.fingerprint.key.first});
}

void Comparison::scan_stored_side() {
    if (evolution_.stored_fingerprints_apply) {
        ChangeList purged(context_.budget.chunk_bytes);
        stored_.rows().scan_fingerprints([&](const StoredFingerprint& row) {
            // A source may leave placeholders such as 0001-01-01 out of its oldest stamp, so those rows are paired.
            if (!early_purge_ || row.fingerprint.born < WallTime() ||
                gone_reason(row.fingerprint, early_purge_->oldest) != GoneReason::Purged)
                return take_stored(row, row.fingerprint);
            ++rows_stored_;
            purged.add(gone_change(row.id, row.fingerprint.key.first, row.fingerprint));
        });
        if (early_purge_ && rows_stored_ == early_purge_->live_rows)
            purged.take_each([&](std::vector<Change>& changes) { early_purge_->sink(RowBatch(), changes); });
        return;
    }
    const std::vector<ColumnId>& columns = evolution_.shared_spec->content;
    Fingerprinter fingerprinter(*evolution_.shared_spec, columns, context_.zone);
    stored_.rows().scan_values(Presence::Live, columns,
                               [&](const RowBatch& values, std::span<const StoredFingerprint> rows) {
                                   for (std::size_t row = 0; row < rows.size(); ++row)
                                       take_stored(rows[row], fingerprinter.compute(values, row));
                               });
}

Comparison::Totals Comparison::compare_all() {
    return compare_with([this] { scan_stored_side(); });
}

Comparison::Totals Comparison::compare_and_repair(const TableState& state) {
    const auto take = [&](const AuditedRow& row) {
        StoredEntry entry{row.recorded.fingerprint, row.recorded.id, Refresh::Rewrite,
                          row.recorded.fingerprint.key.first};
        if (row.health == AuditedRow::Health::Sound) entry.refresh = Refresh::None;
        if (row.health == AuditedRow::Health::Lost) entry.refresh = Refresh::Restore;
        // A row that someone added may carry a copy of another row's fingerprint, and must not be taken for that row.
        const bool was_added = row.recorded.id > state.last_row_id || row.recorded.fingerprint.key == Hash();
        if (was_added)
            entry = {{.key = row.actual.key, .born = row.actual.born}, entry.id, Refresh::None, entry.stored_key};
        rows_stored_ += entry.refresh == Refresh::Restore ? 0 : 1;
        matching_.add_stored(entry);
    };
    return compare_with([&] { audit_stored_rows(stored_, state, context_, {}, take); });
}

Comparison::Totals Comparison::compare_with(const std::function<void()>& read_stored_side) {
    auto stored_side = std::async(std::launch::async, read_stored_side);
    source_.read({}, Activity::Comparing, [&](RowBatch&& rows) { take_source(std::move(rows)); });
    stored_side.get();
    return decide_all();
}

Comparison::Totals Comparison::compare_recent(std::vector<Since> recent) {
    source_.read(std::move(recent), Activity::Reading, [&](RowBatch&& rows) {
        std::vector<Hash> keys;
        for (const Fingerprint& fingerprint : take_source(std::move(rows))) keys.push_back(fingerprint.key);
        for (const StoredFingerprint& row : stored_.rows().lookup(Presence::Live, keys))
            take_stored(row, row.fingerprint);
    });
    return decide_all();
}

Comparison::Totals Comparison::decide_all() {
    stats_.require_unique_keys(source_);
    Totals totals{.stored = rows_stored_};
    std::optional<Hash> last_gone_key;
    matching_.pair_all(evolution_.identity, [&](const SourceEntry* source, const StoredEntry* stored) {
        if (source == nullptr && may_be_gone_ && !std::ranges::binary_search(*may_be_gone_, stored->id)) return;
        const auto [stored_row_is_gone, op] =
            decide(as_compared_row(source), as_compared_row(stored), evolution_.identity, evolution_.layout.kind);
        if (source == nullptr) last_gone_key = stored->fingerprint.key;
        if (stored_row_is_gone) {
            gone_.add(gone_change(stored->id, stored->stored_key, stored->fingerprint));
            ++totals.gone;
        }
        if (!op) return;
        if (recent_ && !recent_->has(source->ordinal)) recent_.reset();
        const bool takes_key = op == Op::Insert && (stored != nullptr || last_gone_key == source->fingerprint.key);
        actions_.add(source->ordinal / rows_per_stretch,
                     {source->ordinal, *op, takes_key, stored != nullptr ? stored->id : 0,
                      stored != nullptr ? stored->stored_key : 0, source->fingerprint.content});
        totals.added += op == Op::Insert ? 1 : 0;
        totals.changed += op == Op::Update ? 1 : 0;
    });
    return totals;
}

void Comparison::for_each_gone(const ChangeSink& sink) {
    gone_.take_each([&](std::vector<Change>& changes) { sink(RowBatch(), changes); });
}

void Comparison::for_each_changed(const ChangeSink& sink) {
    std::size_t waiting = actions_.size();
    if (waiting == 0) return;

    std::vector<Action> stretch;  // latest first
    std::optional<std::uint64_t> stretch_number;
    RowBatch picked(source_.columns().size());
    std::vector<Change> changes;
    const auto pick = [&](const RowBatch& rows, std::size_t row, std::uint64_t ordinal) {
        if (stretch_number != ordinal / rows_per_stretch) {
            stretch = actions_.take(stretch_number.emplace(ordinal / rows_per_stretch));
            std::ranges::sort(stretch, std::greater(), &Action::ordinal);
        }
        if (stretch.empty() || stretch.back().ordinal != ordinal) return;
        const Action action = stretch.back();
        stretch.pop_back();
        const Fingerprint fingerprint = fingerprinter_.compute(rows, row);
        if ((shared_fingerprinter_ ? shared_fingerprinter_->compute(rows, row) : fingerprint).content != action.content)
            throw changed_meanwhile();
        changes.push_back({.op = action.op,
                           .takes_key = action.takes_key,
                           .row = static_cast<std::uint32_t>(picked.rows()),
                           .id = action.id,
                           .stored_key = action.stored_key,
                           .fingerprint = fingerprint});
        picked.add_row(rows, row);
        if (--waiting > 0 && !context_.budget.batch.reached_by(picked)) return;
        sink(picked, changes);
        picked = RowBatch(picked.width());
        changes.clear();
    };
    std::uint64_t ordinal = 0;
    const auto pick_from = [&](RowBatch&& rows) {
        for (std::size_t row = 0; row < rows.rows(); ++row) pick(rows, row, ordinal++);
    };
    if (spool_.is_complete()) {
        spool_.replay(pick_from);
    } else if (recent_) {
        recent_->replay(pick);
    } else {
        source_.read({}, Activity::FetchingChanges, pick_from);
    }
    if (waiting > 0) throw changed_meanwhile();
}

}  // namespace gmsync
