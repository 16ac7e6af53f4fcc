#include "engine/export/export.hpp"

#include "engine/common/advisory_locks.hpp"
#include "engine/common/bookmarks.hpp"
#include "engine/common/clocks.hpp"
#include "engine/common/retry.hpp"
#include "engine/common/table_guard.hpp"
#include "engine/export/table_feed.hpp"
#include "messages/export.hpp"
#include "messages/recovery.hpp"
#include "model/text.hpp"
#include "policy/datasets.hpp"
#include "policy/export_position.hpp"

namespace gmsync {
namespace {

std::vector<Dataset> wanted_datasets(const ExportRequest& request, const Layout& layout, Sink& sink,
                                     const SinkLimits& limits) {
    std::vector<Dataset> datasets = datasets_of(layout, sink.name_for(layout.name), limits);
    // A daily dataset that exists is always kept up to date, or it would keep values that have since been erased.
    std::erase_if(datasets, [&](const Dataset& dataset) {
        const bool is_repeat = part_behind(dataset, layout) == Part::Rows && !limits.repeats_history;
        return dataset.is_daily() && !(is_repeat ? request.daily_history : request.daily) &&
               !sink.position(dataset.name);
    });
    return datasets;
}

void lock_destination(Warehouse& warehouse, const std::string& address, Duration lock_wait) {
    if (wait_for_lock(warehouse.locks(), export_lock_name(address),
                      [&](Duration waited) { return waited < lock_wait; }))
        return;
    throw Error(Fault::Locked, msg::export_running(address));
}

class Exporter {
public:
    Exporter(const ExportRequest& request, Warehouse& warehouse, Warehouse& bookmark_connection, Sink& sink)
        : request_(request),
          warehouse_(warehouse),
          bookmark_connection_(bookmark_connection),
          sink_(sink),
          limits_(with_retries(usual_retry_pauses, [&](const Error*) { return sink.open(); })),
          zone_(warehouse.binding().value().zone) {}

    void export_table(const Layout& listed, TableExport& result) {
        bookmark_connection_.export_tracker().prepare_export(listed, request_.lock_wait);
        const auto table = warehouse_.read(listed.table);
        const TableState& state = table->state().value();
        if (state.checkpoint.complete_to) throw Error(Fault::Failed, msg::export_awaits_sync());
        const std::optional<Instant> first_synced = first_sync_of(state, table->history().schemas());
        if (!first_synced) throw damaged_table(listed.table, msg::schemas_missing());
        const Bookmark bookmark{ReaderKind::Mirror, sink_.address(), listed.table, state.seq};
        const std::optional<std::int64_t> sent = saved_position(bookmark_connection_, bookmark);

        ChecksumGuard guard(*table);
        std::vector<Step> steps;
        bool takes_over = false;
        for (Dataset& dataset : wanted_datasets(request_, state.layout, sink_, limits_)) {
            const ExportPosition now = export_position(dataset, state, *first_synced);
            const auto exported = sink_.position(dataset.name);
            const auto after_seq = request_.restart ? std::nullopt : resume_after(exported, now);
            if (exported && !after_seq) guard.require_sound(part_behind(dataset, state.layout), dataset.name);
            if (const auto doubt = exported ? why_not_ours(dataset, *exported, now, state, sent) : std::nullopt) {
                if (!request_.restart) throw Error(Fault::Failed, *doubt);
                takes_over = true;
            }
            steps.push_back({std::move(dataset), now, after_seq});
        }
        const auto save_bookmark = [&] {
            if (sent != state.seq) bookmark_connection_.export_tracker().save(bookmark, request_.lock_wait);
        };
        // The bookmark is saved first, so that our destination is never ahead of it. A foreign destination must still
        // look foreign if this run is killed, so there it is saved last.
        if (!takes_over) save_bookmark();
        for (const Step& step : steps) deliver(*table, step, guard, result);
        if (takes_over) save_bookmark();
    }

    /// Names what the sink still has of tables that were renamed or forgotten, since no erasure reaches that.
    std::vector<std::string> orphans(std::span<const TableState> tables) {
        std::vector<std::string> names = sink_.datasets();
        for (const TableState& state : tables) {
            for (const Dataset& dataset : datasets_of(state.layout, sink_.name_for(state.layout.name), limits_))
                std::erase(names, dataset.name);
        }
        return names;
    }

private:
    struct Step {
        Dataset dataset;
        ExportPosition position;
        std::optional<std::int64_t> after_seq;
    };

    void deliver(TableSnapshot& table, const Step& step, ChecksumGuard& guard, TableExport& result) {
        TableFeed feed(table, step.dataset, step.position,
                       {step.dataset, table.state().value().layout, limits_, zone_, step.after_seq.value_or(0)}, guard,
                       step.after_seq, request_.progress);
        const Delivery delivery = sink_.update(feed, step.after_seq);
        result.datasets.push_back({step.dataset.name, delivery});
        for (const std::vector<Warning>& more : {delivery.warnings, feed.warnings()})
            result.warnings.insert(result.warnings.end(), more.begin(), more.end());
    }

    /// Returns a message if the destination may hold rows that this warehouse lacks.
    [[nodiscard]] std::optional<Message> why_not_ours(const Dataset& dataset, const ExportPosition& exported,
                                                      const ExportPosition& now, const TableState& state,
                                                      std::optional<std::int64_t> sent) const {
        if (is_foreign(exported, now, sent)) return msg::foreign_export(dataset.name, sink_.address());
        const Recovery* loss = loss_since(state, sent.value());
        if (loss == nullptr) return std::nullopt;
        return msg::export_after_loss(dataset.name, sink_.address(), name_of(loss->entry.action),
                                      to_the_second(zone_.wall(loss->entry.time)));
    }

    const ExportRequest& request_;
    Warehouse& warehouse_;
    Warehouse& bookmark_connection_;
    Sink& sink_;
    SinkLimits limits_;
    Zone zone_;
};

}  // namespace

std::vector<TableExport> export_tables(const ExportRequest& request, Warehouse& warehouse,
                                       Warehouse& bookmark_connection, Sink& sink) {
    const Inventory inventory = warehouse.integrity().inventory();
    const std::vector<TableState> tables = choose_archived_tables(request.selection, all_archived_tables(inventory));
    lock_destination(bookmark_connection, sink.address(), request.lock_wait);
    Exporter exporter(request, warehouse, bookmark_connection, sink);
    std::vector<TableExport> results;
    TableGuard guard;
    for (const TableState& state : tables) {
        TableExport& result = results.emplace_back(TableExport{.table = state.layout.table});
        const auto started = host_clock().now();
        if (state.checkpoint.loading) {
            result.status = RunStatus::Skipped;
            result.warnings.push_back({WarningCode::Export, unfinished_load().message()});
        } else {
            result.error = guard.attempt([&] {
                require_usable(inventory, state.layout.table);
                with_retries(usual_retry_pauses,
                             [&](const Error*) { exporter.export_table(state.layout, result = {state.layout.table}); });
            });
        }
        if (result.error) result.status = RunStatus::Failed;
        result.seconds = seconds_since(started);
    }
    // Datasets without a table are named only after a table was written whole, as after a rename or an erasure.
    // Otherwise every run would warn of the datasets of another warehouse that shares the sink.
    const auto rewritten = std::ranges::find_if(results, [](const TableExport& result) {
        return !result.datasets.empty() && result.datasets.front().delivery.is_whole;
    });
    if (rewritten == results.end()) return results;
    const std::optional<Error> unlisted = guard.attempt([&] {
        if (const std::vector<std::string> left = exporter.orphans(all_archived_tables(inventory)); !left.empty())
            rewritten->warnings.push_back(
                {WarningCode::Export, msg::datasets_without_table(sink.address(), join(left))});
    });
    if (unlisted) rewritten->warnings.push_back({WarningCode::Export, unlisted->message()});
    return results;
}

std::vector<Dataset> chosen_datasets(const ExportRequest& request, Warehouse& warehouse, Sink& sink,
                                     const SinkLimits& limits) {
    std::vector<Dataset> all;
    for (const TableState& state : choose_archived_tables(request.selection, warehouse.tables())) {
        for (Dataset& dataset : wanted_datasets(request, state.layout, sink, limits)) all.push_back(std::move(dataset));
    }
    return all;
}

}  // namespace gmsync
