#include "engine/write/table_editor.hpp"

#include <algorithm>
#include <utility>

#include "engine/common/checksums.hpp"
#include "policy/checksum.hpp"
#include "policy/folding.hpp"
#include "ports/record_editor.hpp"

namespace gmsync {
namespace {

/// Widening a column to another kind, or moving its values to a preserved column, changes how rows are encoded.
bool may_change_encoding(const Layout& old, const Layout& wanted) {
    const auto added = std::span(wanted.columns).subspan(old.columns.size());
    return std::ranges::count(added, ColumnState::Preserved, &Column::state) > 0 ||
           std::ranges::any_of(old.all_columns(), [&](ColumnId id) {
               return old.columns[id].stored.kind != wanted.columns[id].type.kind;
           });
}

template <typename Records>
ArchiveChecksum sum_checksums(const Records& records) {
    ArchiveChecksum sum;
    for (const auto& record : records) sum += checksum_of(record);
    return sum;
}

template <typename Record>
std::vector<RowLocator> locators_of(std::span<const Record> records) {
    std::vector<RowLocator> locators;
    for (const Record& record : records) locators.push_back(record.locator());
    return locators;
}

}  // namespace

void RecordsToRemove::add(const StoredRow& row) {
    locators_.add(row.locator(), 0);
    checksum_ += checksum_of(row);
}

void RecordsToRemove::add(const Version& version) {
    locators_.add(version.locator(), 0);
    checksum_ += checksum_of(version);
}

void TableEditor::reshape(const Layout& wanted) {
    const bool reencodes = may_change_encoding(state_.layout, wanted);
    const bool affects_gone = reencodes && state_.gone.count > 0;
    const bool affects_closed = reencodes && state_.closed.count > 0;
    if (affects_gone) state_.gone -= measure_gone_rows(transaction_);
    if (affects_closed) state_.closed -= measure_closed_versions(transaction_);
    state_.layout = transaction_.changes().reshape(wanted);
    if (affects_gone) state_.gone += measure_gone_rows(transaction_);
    if (affects_closed) state_.closed += measure_closed_versions(transaction_);
}

void TableEditor::skip_taken_ids() {
    if (!std::exchange(has_skipped_taken_ids_, true))
        state_.last_row_id = transaction_.changes().last_taken_id(state_.last_row_id);
}

void TableEditor::apply(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp) {
    std::vector<RowLocator> returning;
    for (const Change& change : changes) {
        if (change.op == Op::Revive) returning.push_back({change.stored_key, change.id});
        if (change.op == Op::Gone && state_.layout.is_history())
            state_.highest_gone_id = std::max(change.id, state_.gone_id_limit());
    }
    state_.gone -= sum_checksums(fetch_rows(transaction_, returning));
    for (std::vector<Change>& round : fold_changes(changes)) {
        if (state_.layout.zipper != ZipperState::On)
            std::erase_if(round, [](const Change& change) { return change.op == Op::Superseded; });
        if (round.empty()) continue;
        const SealedRecords sealed = transaction_.changes().apply(rows, round, stamp);
        state_.gone += sealed.gone;
        state_.closed += sealed.closed;
    }
}

std::int64_t TableEditor::close_outdated_versions(WallTime boundary, CommitStamp stamp) {
    state_.closed -= measure_closed_versions(transaction_, stamp.seq);
    const std::int64_t closed = transaction_.zipper().close_outdated_versions(boundary, stamp);
    state_.closed += measure_closed_versions(transaction_, stamp.seq);
    return closed;
}

void TableEditor::replace(std::span<const StoredRow> old, std::span<const StoredRow> next) {
    state_.highest_gone_id = state_.gone_id_limit();
    for (const StoredRow& row : next) {
        if (row.tombstone) state_.highest_gone_id = std::max(row.id, *state_.highest_gone_id);
    }
    state_.gone -= sum_checksums(old);
    transaction_.editor().drop_rows(locators_of(old));
    if (!next.empty()) transaction_.editor().put_rows(next);
    state_.gone += sum_checksums(fetch_rows(transaction_, locators_of(next)));
}

void TableEditor::replace(std::span<const Version> old, std::span<const Version> next) {
    state_.closed -= sum_checksums(old);
    transaction_.editor().drop_versions(locators_of(old));
    if (!next.empty()) transaction_.editor().put_versions(next);
    state_.closed += sum_checksums(fetch_versions(transaction_, locators_of(next)));
}

void TableEditor::rewrite_events(LocatorList& events, const std::function<bool(Event&)>& change) {
    Topic& topic = state_.topic;
    events.for_each_batch([&](std::span<const RowLocator> batch) {
        std::vector<std::int64_t> offsets;
        std::vector<Event> changed;
        transaction_.history().scan_events(batch.front().id, batch.back().id, [&](Event&& event) {
            const ArchiveChecksum was = checksum_of(event, topic);
            if (!change(event)) return;
            topic.checksum -= was;
            topic.checksum += checksum_of(event, topic);
            offsets.push_back(event.offset);
            changed.push_back(std::move(event));
        });
        transaction_.editor().drop_events(offsets);
        transaction_.changes().put_events(changed);
    });
}

void TableEditor::rewrite_rows(LocatorList& rows, const std::function<void(StoredRow&)>& change) {
    rows.for_each_batch([&](std::span<const RowLocator> batch) {
        const std::vector<StoredRow> old = fetch_rows(transaction_, batch);
        std::vector<StoredRow> next = old;
        std::ranges::for_each(next, change);
        replace(old, next);
    });
}

void TableEditor::rewrite_versions(LocatorList& versions, const std::function<void(Version&)>& change) {
    versions.for_each_batch([&](std::span<const RowLocator> batch) {
        const std::vector<Version> old = fetch_versions(transaction_, batch);
        std::vector<Version> next = old;
        std::ranges::for_each(next, change);
        replace(old, next);
    });
}

void TableEditor::compact_events(std::int64_t first, std::int64_t last) {
    Topic& topic = state_.topic;
    topic.checksum -= measure_summed_events(transaction_, topic, topic.first, last);
    topic.first = last + 1 - transaction_.editor().compact_events(first, last);
    topic.compacted_to = last;
    topic.checksum += measure_summed_events(transaction_, topic, topic.first, last);
}

void TableEditor::remove_rows(RecordsToRemove& rows) {
    rows.locators_.for_each_batch([&](std::span<const RowLocator> batch) { transaction_.editor().drop_rows(batch); });
    state_.gone -= rows.checksum_;
}

void TableEditor::remove_versions(RecordsToRemove& versions) {
    versions.locators_.for_each_batch(
        [&](std::span<const RowLocator> batch) { transaction_.editor().drop_versions(batch); });
    state_.closed -= versions.checksum_;
}

}  // namespace gmsync
