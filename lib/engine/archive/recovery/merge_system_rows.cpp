#include "engine/archive/record_batcher.hpp"
#include "engine/archive/recovery/recovery_run.hpp"
#include "policy/gaps.hpp"
#include "policy/restoring.hpp"
#include "ports/record_editor.hpp"

namespace gmsync {
namespace {

void put_back_events(RecoveryRun& run, std::span<Event> copied, bool overwrites) {
    std::vector<Event> events;
    std::vector<std::int64_t> offsets;
    const auto put_back = [&](Event& event) {
        offsets.push_back(event.offset);
        events.push_back(std::move(event));
    };
    auto next = copied.begin();
    run.table.history().scan_events(copied.front().offset, copied.back().offset, [&](Event&& stored) {
        while (next != copied.end() && next->offset < stored.offset) put_back(*next++);
        if (next == copied.end() || next->offset != stored.offset) return;
        Event& event = *next++;
        if (run.was_erased_since_copy()) {
            keep_masked_values(event.before, stored.before, run.state.layout);
            keep_masked_values(event.after, stored.after, run.state.layout);
        }
        if (overwrites && digest_of(event) != digest_of(stored)) put_back(event);
    });
    while (next != copied.end()) put_back(*next++);
    run.result.counts.events += std::ssize(events);
    if (run.transaction == nullptr || events.empty()) return;
    // An event that cannot be read looks missing, and still takes up its offset.
    run.transaction->editor().drop_events(offsets);
    run.transaction->changes().put_events(events);
}

/// A schema version that both sides lack gets today's columns. Its events stay readable, as column ids never change.
bool merge_schemas(RecoveryRun& run) {
    const TableState& state = run.state;
    const std::vector<SchemaVersion> stored = run.table.history().schemas();
    const std::vector<SchemaVersion> copied = run.copy != nullptr ? run.copy->table.history().schemas() : stored;
    std::vector<SchemaVersion> schemas;
    bool has_added = false;
    for (int version = 1; version <= state.layout.version; ++version) {
        if (const auto found = std::ranges::find(stored, version, &SchemaVersion::version); found != stored.end()) {
            schemas.push_back(*found);
            continue;
        }
        const auto found = std::ranges::find(copied, version, &SchemaVersion::version);
        const Instant since =
            schemas.empty() ? state.first_synced.value_or(state.checkpoint.clock.now) : schemas.back().since;
        schemas.push_back(found != copied.end() ? *found
                                                : SchemaVersion{version, {}, state.layout.columns, since, state.seq});
        has_added = true;
    }
    if (has_added && run.transaction != nullptr) run.transaction->editor().replace_schemas(schemas);
    return has_added;
}

bool merge_gaps(RecoveryRun& run) {
    const std::vector<Gap> stored = run.table.history().gaps();
    // The state's list is whole, and leaves out the gaps that a backfill has closed since the copy.
    std::vector<Gap> gaps = run.state.gaps.value_or(std::vector<Gap>());
    if (!run.state.gaps && run.copy != nullptr) gaps = run.copy->table.history().gaps();
    if (!run.replaces()) gaps = united_gaps(gaps, stored);
    run.state.gaps = gaps;
    if (run.transaction != nullptr) run.transaction->editor().replace_gaps(gaps);
    return gaps != stored;
}

bool merge_archive_log(RecoveryRun& run) {
    std::vector<ArchiveLogEntry> known = run.table.history().archive_log();
    const std::size_t stored = known.size();
    const auto add = [&](const ArchiveLogEntry& entry) {
        if (std::ranges::none_of(known, [&](const ArchiveLogEntry& other) { return other.is_same_as(entry); }))
            known.push_back(entry);
    };
    for (const Recovery& recovery : run.state.recoveries) add(recovery.entry);
    if (run.copy != nullptr) std::ranges::for_each(run.copy->table.history().archive_log(), add);
    if (run.transaction != nullptr) run.transaction->editor().add_to_archive_log(std::span(known).subspan(stored));
    return known.size() > stored;
}

}  // namespace

void merge_events(RecoveryRun& run) {
    const Topic& topic = run.state.topic;
    const std::int64_t last = run.replaces() ? run.copy->state.topic.last : topic.last;
    const auto count_surplus = [&](Event&&) { ++run.result.dropped.events; };
    run.table.history().scan_events(-INT64_MAX, topic.first - 1, count_surplus);
    run.table.history().scan_events(last + 1, INT64_MAX, count_surplus);
    if (run.transaction != nullptr) run.transaction->editor().drop_events_outside(topic.first, last);
    if (run.copy == nullptr) return;

    const bool overwrites =
        run.replaces() || (run.copy->has_sound_events() &&
                           (run.before.events != run.recorded.topic.recorded() || run.was_accepted_since_copy()));
    // A prune since the copy has given the offsets up to its horizon to other events.
    const bool was_compacted = topic.compacted_to != run.copy->state.topic.compacted_to;
    RecordBatcher<Event> events([&](std::span<Event> batch) { put_back_events(run, batch, overwrites); });
    run.copy->table.history().scan_events(was_compacted ? topic.compacted_to + 1 : topic.first,
                                          std::min(last, run.copy->state.topic.last),
                                          [&](Event&& event) { events.add(std::move(event)); });
    events.flush();
}

bool merge_system_rows(RecoveryRun& run) {
    const std::array merged{merge_schemas(run), merge_gaps(run), merge_archive_log(run)};
    return std::ranges::count(merged, true) > 0;
}

}  // namespace gmsync
