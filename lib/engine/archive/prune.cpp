#include "engine/archive/archive_job.hpp"
#include "engine/common/bookmarks.hpp"
#include "engine/common/clocks.hpp"
#include "engine/common/job_context.hpp"
#include "engine/write/table_editor.hpp"
#include "messages/archive.hpp"
#include "policy/pruning.hpp"
#include "ports/maintenance.hpp"
#include "ports/record_editor.hpp"

namespace gmsync {
namespace {

/// Describes the events before the horizon that no earlier prune has compacted.
struct OldEvents {
    std::int64_t last_start = 0;  ///< the last TABLE_CREATE, before which a replay needs nothing
    std::int64_t last = 0;
    std::int64_t about_rows = 0;
    bool is_cut_short = false;
};

OldEvents find_old_events(TableSnapshot& table, const Topic& topic, Instant horizon, std::int64_t read_by_all) {
    constexpr std::int64_t page = 10'000;
    OldEvents old{topic.first, std::max(topic.compacted_to, topic.first - 1)};
    bool has_ended = false;
    for (std::int64_t read_to = old.last; !has_ended && read_to < topic.last; read_to += page) {
        table.history().scan_events(read_to + 1, read_to + page, [&](Event&& event) {
            // Compacting would hide that events are missing, unless a recovery has accepted it.
            has_ended = has_ended || event.offset > std::max(old.last, topic.lost_up_to) + 1 || event.time >= horizon;
            if (has_ended) return;
            has_ended = old.is_cut_short = event.offset > read_by_all;
            if (has_ended) return;
            old.last = event.offset;
            old.about_rows += event.is_about_a_row() ? 1 : 0;
            if (event.kind == EventKind::TableCreate) old.last_start = event.offset;
        });
    }
    return old;
}

/// `slowest` is the topic's reader that is furthest behind, whose unread events are kept. So are the removals after
/// `exported_seq`, which an export still needs.
void prune_table(TableSnapshot& table, TableTransaction* transaction, Duration age, const Zone& zone,
                 const std::optional<Bookmark>& slowest, std::int64_t exported_seq, const ProgressSink& progress,
                 ArchiveResult& result) {
    Commit commit{.state = table.state().value()};
    TableState& state = commit.state;
    const Instant now = time_now(state);
    const WallTime horizon = whole_seconds(zone.wall(now - age));
    ProgressCounter counter(progress, {state.layout.table, Activity::Pruning});

    RecordsToRemove rows;
    RecordsToRemove versions;
    table.rows().scan_rows({Presence::Gone}, [&](StoredRow&& row) {
        ++counter;
        if (is_pruned(row, state, horizon, zone)) rows.add(row);
    });
    const auto pick_version = [&](Version&& version) {
        ++counter;
        if (is_pruned(version, horizon)) versions.add(version);
    };
    if (state.layout.zipper != ZipperState::None)
        table.history().scan_versions({.order = VersionOrder::Any}, pick_version);
    const OldEvents events =
        find_old_events(table, state.topic, zone.instant(horizon), slowest ? slowest->position : INT64_MAX);
    if (events.is_cut_short) {
        result.warnings.push_back(
            {WarningCode::Events,
             msg::events_kept_for_reader(slowest->position, name_of(slowest->kind), slowest->reader)});
    }
    result.counts = {rows.size(), versions.size(), events.about_rows};
    const LogLimits limits{zone.instant(horizon), exported_seq};
    result.trimmed = table.history().count_old_logs(limits);
    if (transaction == nullptr) return;

    TableEditor editor(*transaction, state);
    editor.remove_rows(rows);
    editor.remove_versions(versions);
    if (events.about_rows > 0) editor.compact_events(events.last_start, events.last);
    transaction->editor().trim_logs(limits);
    Layout layout = state.layout;
    layout.horizon = std::max<std::optional<WallTime>>(layout.horizon, horizon);
    editor.reshape(layout);
    commit.archive_log_entry = {ArchiveOperation::Prune, now, result.counts};
    transaction->commit(commit);
}

}  // namespace

std::vector<ArchiveResult> prune_archive(const ArchiveJob& job, Duration age) {
    const Zone zone = job.warehouse.binding().value().zone;
    std::vector<ArchiveResult> results = job.for_each_table([&](const TableState& state, ArchiveResult& result) {
        const std::optional<Bookmark> slowest = slowest_reader(job.warehouse, result.table);
        const std::int64_t exported_seq = seq_exported_everywhere(job.warehouse, result.table);
        job.open(state.layout.table, [&](TableSnapshot& table, TableTransaction* transaction) {
            prune_table(table, transaction, age, zone, slowest, exported_seq, job.progress, result);
        });
    });
    if (job.effect == Effect::Write && job.selection.tables.empty() && job.selection.kinds.empty()) {
        with_retries(job.retry_pauses, [&](const Error*) {
            job.warehouse.maintenance().trim_runs_without_table(host_now() - age, job.lock_wait);
        });
    }
    return results;
}

}  // namespace gmsync
