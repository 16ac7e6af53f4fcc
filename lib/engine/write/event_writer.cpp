#include "engine/write/event_writer.hpp"

#include <algorithm>

#include "engine/common/stored_records.hpp"
#include "engine/write/replaced_rows.hpp"
#include "model/catalog_entry.hpp"
#include "policy/changes.hpp"
#include "policy/checksum.hpp"

namespace gmsync {

void EventWriter::begin(const std::optional<TableState>& last) {
    Topic& topic = state_.topic;
    const auto has_other_masks = [&](ColumnId id) {
        return last->layout.columns[id].masks != state_.layout.columns[id].masks;
    };
    awaits_masks_ = last && std::ranges::any_of(last->layout.live_columns(), has_other_masks);
    const bool begins_rows = state_.spec.events && (topic.rows != Topic::Rows::Current || topic.table_dropped);
    if (last && !topic.table_dropped && last->layout.version != state_.layout.version) add(EventKind::TableAlter);
    // A consumer starts afresh at this event, and so drops the rows whose deletion the topic has missed.
    if (!last || topic.table_dropped || (begins_rows && topic.rows == Topic::Rows::Lapsed)) add(EventKind::TableCreate);
    flush();
    topic.table_dropped = false;
    if (state_.spec.events || topic.rows != Topic::Rows::Never)
        topic.rows = state_.spec.events ? Topic::Rows::Current : Topic::Rows::Lapsed;
    if (begins_rows && last && records_rows()) record_stored_rows();
}

void EventWriter::table_dropped() {
    if (!std::exchange(state_.topic.table_dropped, true)) add(EventKind::TableDrop);
    flush();
}

void EventWriter::finish() {
    if (std::exchange(awaits_masks_, false)) start_again();
}

void EventWriter::start_again() {
    if (!records_rows()) return;
    add(EventKind::TableCreate);
    flush();
    record_stored_rows();
}

Event& EventWriter::add(EventKind kind, RowId row) {
    return waiting_.emplace_back(Event{0, now_, kind, state_.layout.version, row, state_.layout.key});
}

Values EventWriter::live_values(Values values) const {
    for (ColumnId id = 0; id < values.size(); ++id) {
        if (state_.layout.columns[id].state != ColumnState::Live) values[id].reset();
    }
    return values;
}

void EventWriter::record_stored_rows() {
    LocatorList stored;
    transaction_.rows().scan_rows({Presence::Live},
                                  [&](StoredRow&& row) { stored.add(row.locator(), bytes_of(row.values)); });
    stored.for_each_batch([&](std::span<const RowLocator> batch) {
        for (StoredRow& row : fetch_rows(transaction_, batch))
            add(EventKind::Read, row.id).after = live_values(std::move(row.values));
        flush();
    });
}

void EventWriter::record_read(const RowBatch& rows, std::span<const Change> changes) {
    if (!records_rows()) return;
    const std::vector<ColumnId> columns = state_.layout.live_columns();
    for (const Change& change : changes)
        add(EventKind::Read, change.id).after = as_values(rows, change.row, columns, state_.layout.columns.size());
    flush();
}

void EventWriter::record(const RowBatch& rows, std::span<const Change> changes,
                         std::span<const SourceCommit> source_commits) {
    if (!records_rows()) return;
    const std::vector<ColumnId> columns = state_.layout.live_columns();
    const auto has_old_row = [](Op op) {
        return traits(op).event == EventKind::Update || traits(op).event == EventKind::Delete;
    };
    // Gone rows come thousands at a time whatever their size, so their old values are fetched in smaller batches.
    const std::size_t batch_size = std::min<std::size_t>(1 + BatchLimit().bytes / (state_.average_row_bytes + 1), 256);
    for (std::size_t start = 0; start < changes.size(); start += batch_size) {
        const std::size_t end = std::min(start + batch_size, changes.size());
        ReplacedRows replaced(transaction_, state_.layout, rows, changes.subspan(start, end - start), has_old_row);
        for (std::size_t i = start; i < end; ++i) {
            const Change& change = changes[i];
            const auto kind = traits(change.op).event;
            // The catalog's topic reports only changes of structure, and a fill changes only figures such as row
            // counts.
            if (!kind || (change.op == Op::Fill && has_catalog_topic(state_.spec))) continue;
            Event& event = add(*kind, change.id);
            if (auto old = has_old_row(change.op) ? replaced.take(change) : std::nullopt)
                event.before = live_values(std::move(old->values));
            if (traits(change.op).carries_row)
                event.after = as_values(rows, change.row, columns, state_.layout.columns.size());
            if (traits(change.op).removes_row) event.reason = change.reason;
            if (source_commits.empty()) continue;
            event.time = source_commits[i].time;
            event.offset = static_cast<std::int64_t>(source_commits[i].ordinal);
        }
        if (source_commits.empty()) flush();
    }
}

void EventWriter::flush() {
    // Among the catalog's events, one about catalog_table itself would read as one about a collected table.
    if (has_catalog_topic(state_.spec))
        std::erase_if(waiting_, [](const Event& event) { return !event.is_about_a_row(); });
    std::ranges::stable_sort(waiting_, {}, &Event::offset);
    Topic& topic = state_.topic;
    for (Event& event : waiting_) {
        event.offset = ++topic.last;
        if (!topic.summed_from) topic.summed_from = event.offset;
        topic.checksum += checksum_of(event, topic);
    }
    if (!waiting_.empty() && effect_ == Effect::Write) transaction_.changes().put_events(waiting_);
    waiting_.clear();
}

}  // namespace gmsync
