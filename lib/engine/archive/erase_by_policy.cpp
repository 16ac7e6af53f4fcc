#include "engine/archive/archive_job.hpp"
#include "engine/common/clocks.hpp"
#include "engine/common/job_context.hpp"
#include "engine/write/event_writer.hpp"
#include "engine/write/table_editor.hpp"
#include "messages/storage_policy.hpp"
#include "policy/privacy/column_policy.hpp"
#include "policy/privacy/stored_policy.hpp"

namespace gmsync {
namespace {

/// Lists the records that hold more than the policy allows.
struct RecordsBeyondPolicy {
    RecordsBeyondPolicy(TableSnapshot& table, StoredPolicy& policy, const ProgressSink& progress) {
        const TableState& state = table.state().value();
        ProgressCounter counter(progress, {state.layout.table, Activity::Searching});
        table.rows().scan_rows({}, [&](StoredRow&& row) {
            ++counter;
            const RowLocator locator = row.locator();
            const std::size_t bytes = bytes_of(row);
            if (policy.apply(row)) rows.add(locator, bytes + bytes_of(row));
        });
        const auto pick_version = [&](Version&& version) {
            ++counter;
            const RowLocator locator = version.locator();
            const std::size_t bytes = bytes_of(version);
            if (policy.apply(version)) versions.add(locator, bytes + bytes_of(version));
        };
        if (state.layout.zipper != ZipperState::None)
            table.history().scan_versions({.order = VersionOrder::Any}, pick_version);
        table.history().scan_events(1, state.topic.last, [&](Event&& event) {
            ++counter;
            const std::size_t bytes = bytes_of(event);
            if (policy.apply(event)) events.add({.id = event.offset}, bytes + bytes_of(event));
        });
    }

    [[nodiscard]] RecordCounts counts() const { return {rows.size(), versions.size(), events.size()}; }

    LocatorList rows;
    LocatorList versions;
    LocatorList events;
};

/// The live rows change as a sync under this policy would have changed them, so the state has to say so too.
void adopt_policy(Commit& commit, const TableSpec& spec, const StoredPolicy& policy, TableTransaction& transaction) {
    TableState& state = commit.state;
    record_mask_key(state, spec.mask_key.value);
    if (policy.changes().empty()) return;
    std::tie(state.spec.exclude, state.spec.keep, state.spec.columns, state.spec.mask) =
        std::tie(spec.exclude, spec.keep, spec.columns, spec.mask);
    commit.schema_changes = policy.changes();
    ++state.seq;
    state.checkpoint.require_comparison();
    if (state.topic.table_dropped) return;
    EventWriter events(transaction, state, time_now(state), Effect::Write);
    events.begin(transaction.state());
    events.finish();
}

RecordCounts erase_table(TableTransaction& transaction, const TableSpec& spec, StoredPolicy& policy,
                         const ProgressSink& progress) {
    Commit commit{.state = transaction.state().value()};
    TableState& state = commit.state;
    TableEditor editor(transaction, state);
    editor.reshape(policy.layout());
    for (const Column& column : state.layout.columns) {
        if (!column.masks.empty() && column.stored != column.type)
            throw Error(Fault::Failed,
                        msg::column_cannot_be_retyped(column.name).with_advice(transaction.warnings().at(0).message));
    }
    RecordsBeyondPolicy found(transaction, policy, progress);
    const RecordCounts counts = found.counts();
    if (!counts.any() && state.layout == transaction.state()->layout) return counts;

    editor.rewrite_rows(found.rows, [&](StoredRow& row) { policy.apply(row); });
    editor.rewrite_versions(found.versions, [&](Version& version) { policy.apply(version); });
    editor.rewrite_events(found.events, [&](Event& event) { return policy.apply(event); });
    adopt_policy(commit, spec, policy, transaction);
    ++state.erasures;
    commit.archive_log_entry = {ArchiveOperation::Erase, time_now(state), counts};
    transaction.commit(commit);
    return counts;
}

}  // namespace

std::vector<ArchiveResult> erase_by_policy(const ArchiveJob& job, const Descriptors& descriptors) {
    const Zone zone = job.warehouse.binding().value().zone;
    require_same_mask_key(descriptors.defaults.mask_key.value, job.warehouse.tables());
    std::vector<ArchiveResult> results = job.for_each_table([&](const TableState& listed, ArchiveResult& result) {
        job.open(listed.layout.table, [&](TableSnapshot& table, TableTransaction* transaction) {
            const TableState& state = table.state().value();
            const TableSpec spec = current_spec(state.layout.table, descriptors, {&state, 1});
            result.columns = columns_beyond_policy(spec, state);
            if (result.columns.empty()) return;
            StoredPolicy policy(spec, state, zone);
            result.counts = transaction != nullptr ? erase_table(*transaction, spec, policy, job.progress)
                                                   : RecordsBeyondPolicy(table, policy, job.progress).counts();
        });
    });
    if (job.effect == Effect::Write) scrub_erased_tables(job, results);
    return results;
}

}  // namespace gmsync
