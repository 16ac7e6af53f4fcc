#pragma once

#include <fmt/core.h>

#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "messages/common.hpp"
#include "ports/maintenance.hpp"
#include "ports/record_editor.hpp"
#include "ports/source.hpp"
#include "ports/warehouse.hpp"

// These decorators make each operation of a port a step that can be told to fail.
namespace gmsync::contract {

enum class Outage { Passing, Lasting };

/// Names a run's steps as `apply 1`, `apply 2`. Unlike a single count, that does not depend on how threads interleave.
class Steps {
public:
    Steps() = default;
    /// After a lasting fault, every later step fails too.
    Steps(std::string failing, Outage outage) : failing_(std::move(failing)), outage_(outage) {}

    void take(const std::string& operation) {
        const std::lock_guard lock(mutex_);
        const std::string step = fmt::format("{} {}", operation, ++counts_[operation]);
        taken_.insert(step);
        if (step == failing_ || (outage_ == Outage::Lasting && taken_.contains(failing_))) {
            throw Error(Fault::Transient, msg::verbatim("injected fault"));
        }
    }

    /// This may be read only once the run is over.
    [[nodiscard]] const std::set<std::string>& taken() const { return taken_; }

private:
    std::string failing_;
    Outage outage_ = Outage::Passing;
    std::mutex mutex_;
    std::map<std::string, int> counts_;
    std::set<std::string> taken_;
};

template <typename Port>
class Faulty : public Port {
public:
    Faulty(std::unique_ptr<Port> inner, Steps& steps) : inner_(std::move(inner)), steps_(steps) {}

protected:
    Port& step(const std::string& operation) {
        steps_.take(operation);
        return *inner_;
    }

    std::unique_ptr<Port> inner_;
    Steps& steps_;
};

class FaultySnapshot final : public Faulty<Snapshot> {
public:
    FaultySnapshot(std::unique_ptr<Snapshot> inner, Steps& steps, SourceClock clock)
        : Faulty(std::move(inner), steps), clock_(std::move(clock)) {}

    [[nodiscard]] const Schema& schema() const override { return inner_->schema(); }
    [[nodiscard]] SourceClock clock() const override { return clock_; }
    std::vector<WallTime> stamps(const StampRequest& request) override { return step("stamps").stamps(request); }
    TimeRange time_range(const SourceColumn* column, const Zone& zone) override {
        return step("time_range").time_range(column, zone);
    }

    void read(const ReadRequest& request, const BatchSink& sink) override {
        step("read").read(request, [&](RowBatch&& rows) {
            step("source batch");
            sink(std::move(rows));
        });
        step("end of read");
    }

private:
    SourceClock clock_;
};

/// Its clock is fixed, so that runs can be compared; its address too, so that two databases can play one site.
class FaultySource : public Faulty<Source> {
public:
    FaultySource(std::unique_ptr<Source> inner, Steps& steps, SourceClock clock)
        : Faulty(std::move(inner), steps), clock_(std::move(clock)) {}

    [[nodiscard]] std::string address() const override { return "site"; }
    std::vector<std::string> tables() override { return step("source tables").tables(); }
    std::vector<std::string> views() override { return step("source views").views(); }
    std::string server() override { return step("server").server(); }
    std::vector<std::string> databases() override { return step("databases").databases(); }
    std::vector<Schema> describe(std::span<const std::string> tables) override {
        return step("describe").describe(tables);
    }
    [[nodiscard]] std::string range_check(std::span<const TableColumn> columns) const override {
        return inner_->range_check(columns);
    }

    Message index_advice(const std::string& table, std::span<const std::string> columns) override {
        return inner_->index_advice(table, columns);
    }

    SourceClock clock() override {
        step("clock");
        return clock_;
    }
    std::unique_ptr<Snapshot> open(const std::string& table) override {
        return std::make_unique<FaultySnapshot>(step("open").open(table), steps_, clock_);
    }

private:
    SourceClock clock_;
};

/// Wraps the reading side of a TableSnapshot or a TableTransaction.
template <typename Port>
class FaultyTable : public Faulty<Port>, RowReader, HistoryReader, ExportReader {
public:
    using Faulty<Port>::Faulty;

    [[nodiscard]] const std::optional<TableState>& state() const override { return this->inner_->state(); }
    RowReader& rows() override { return *this; }
    HistoryReader& history() override { return *this; }
    ExportReader& exports() override { return *this; }

    void scan_fingerprints(const std::function<void(const StoredFingerprint&)>& sink) override {
        step("scan_fingerprints").rows().scan_fingerprints(interruptible("rest of the fingerprints", sink));
    }
    void scan_values(Presence presence, std::span<const ColumnId> columns, const ValueBatchSink& sink) override {
        step("scan_values")
            .rows()
            .scan_values(presence, columns, [&](const RowBatch& values, std::span<const StoredFingerprint> rows) {
                step("stored batch");
                sink(values, rows);
            });
    }
    std::vector<StoredFingerprint> lookup(Presence presence, std::span<const Hash> keys) override {
        return step("lookup").rows().lookup(presence, keys);
    }
    void scan_rows(const RowFilter& filter, const std::function<void(StoredRow&&)>& sink) override {
        step("scan_rows").rows().scan_rows(filter, interruptible("rest of the rows", sink));
    }

    void scan_versions(const VersionFilter& filter, const VersionSink& sink) override {
        step("scan_versions").history().scan_versions(filter, interruptible("rest of the versions", sink));
    }
    void scan_events(std::int64_t first, std::int64_t last, const std::function<void(Event&&)>& sink) override {
        step("scan_events").history().scan_events(first, last, interruptible("rest of the events", sink));
    }
    std::vector<RunPair> changing_runs() override { return step("changing_runs").history().changing_runs(); }
    std::vector<SchemaVersion> schemas() override { return step("schemas").history().schemas(); }
    std::vector<Gap> gaps() override { return step("gaps").history().gaps(); }
    std::vector<ArchiveLogEntry> archive_log() override { return step("archive_log").history().archive_log(); }
    LogCounts count_old_logs(LogLimits limits) override {
        return step("count_old_logs").history().count_old_logs(limits);
    }

    PartitionCounts partition_counts(Part part, const ExportRange& range) override {
        return step("partition_counts").exports().partition_counts(part, range);
    }
    void scan_removed(std::int64_t after_seq, const std::function<void(RowId)>& sink) override {
        step("scan_removed").exports().scan_removed(after_seq, sink);
    }
    std::set<WallTime> start_days(std::optional<std::int64_t> after_seq) override {
        return step("start_days").exports().start_days(after_seq);
    }

protected:
    using Faulty<Port>::step;

private:
    /// Adds a step after a scan's first record, so that the scan can also fail while it is under way.
    template <typename Record>
    std::function<void(Record)> interruptible(const char* operation, const std::function<void(Record)>& sink) {
        return [this, operation, &sink, is_first = true](Record record) mutable {
            sink(std::forward<Record>(record));
            if (std::exchange(is_first, false)) step(operation);
        };
    }
};

class FaultyTransaction final : public FaultyTable<TableTransaction>, ChangeApplier, ZipperWriter, RecordEditor {
public:
    using FaultyTable::FaultyTable;

    ChangeApplier& changes() override { return *this; }
    ZipperWriter& zipper() override { return *this; }
    RecordEditor& editor() override { return *this; }

    std::vector<std::string> stored_names() override { return step("stored_names").changes().stored_names(); }
    Layout reshape(const Layout& wanted) override { return step("reshape").changes().reshape(wanted); }
    RowId last_taken_id(RowId last) override { return step("last_taken_id").changes().last_taken_id(last); }
    void remove_duplicates() override { step("remove_duplicates").changes().remove_duplicates(); }
    void append(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp) override {
        step("append").changes().append(rows, changes, stamp);
    }
    SealedRecords apply(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp) override {
        return step("apply").changes().apply(rows, changes, stamp);
    }
    void put_events(std::span<const Event> events) override { step("put_events").changes().put_events(events); }

    std::map<Hash, LastVersion> last_versions(std::span<const Hash> keys, std::int64_t seq) override {
        return step("last_versions").zipper().last_versions(keys, seq);
    }
    std::int64_t close_outdated_versions(WallTime boundary, CommitStamp stamp) override {
        return step("close_outdated_versions").zipper().close_outdated_versions(boundary, stamp);
    }
    std::int64_t open_versions(std::span<const FirstVersion> versions, CommitStamp stamp) override {
        return step("open_versions").zipper().open_versions(versions, stamp);
    }
    std::int64_t retire_versions(const Retirement& which, CommitStamp stamp) override {
        return step("retire_versions").zipper().retire_versions(which, stamp);
    }

    void put_rows(std::span<const StoredRow> rows) override { step("put_rows").editor().put_rows(rows); }
    void put_versions(std::span<const Version> versions) override {
        step("put_versions").editor().put_versions(versions);
    }
    void drop_rows(std::span<const RowLocator> rows) override { step("drop_rows").editor().drop_rows(rows); }
    void drop_versions(std::span<const RowLocator> versions) override {
        step("drop_versions").editor().drop_versions(versions);
    }
    void drop_events(std::span<const std::int64_t> offsets) override {
        step("drop_events").editor().drop_events(offsets);
    }
    void replace_gaps(std::span<const Gap> gaps) override { step("replace_gaps").editor().replace_gaps(gaps); }
    void drop_events_outside(std::int64_t first, std::int64_t last) override {
        step("drop_events_outside").editor().drop_events_outside(first, last);
    }
    void replace_schemas(std::span<const SchemaVersion> schemas) override {
        step("replace_schemas").editor().replace_schemas(schemas);
    }
    void add_to_archive_log(std::span<const ArchiveLogEntry> entries) override {
        step("add_to_archive_log").editor().add_to_archive_log(entries);
    }
    void trim_logs(LogLimits limits) override { step("trim_logs").editor().trim_logs(limits); }
    void take_over_renamed(const Layout& earlier, const TableState& renamed) override {
        step("take_over_renamed").changes().take_over_renamed(earlier, renamed);
    }
    void take_over(const TableState& state) override { step("take_over").editor().take_over(state); }
    void forget(const std::string& name, const ArchiveLogEntry& entry) override {
        step("forget").editor().forget(name, entry);
        step("answer to commit");
    }
    std::int64_t compact_events(std::int64_t first, std::int64_t last) override {
        return step("compact_events").editor().compact_events(first, last);
    }

    std::vector<Warning> warnings() override { return step("warnings").warnings(); }
    void commit(const Commit& commit) override {
        step("commit").commit(commit);
        step("answer to commit");
    }
};

/// Wraps the reading side of a WarehouseSnapshot or a WarehouseBuilder.
template <typename Port>
class FaultyWholeWarehouse : public Faulty<Port> {
public:
    using Faulty<Port>::Faulty;

    std::vector<TableState> tables() override { return step("stored tables").tables(); }
    std::unique_ptr<TableSnapshot> read(const std::string& table) override {
        return std::make_unique<FaultyTable<TableSnapshot>>(step("read table").read(table), this->steps_);
    }
    [[nodiscard]] std::vector<std::string> system_tables() const override { return this->inner_->system_tables(); }
    void scan_system_table(const std::string& name, const BatchSink& sink) override {
        step("scan_system_table").scan_system_table(name, sink);
    }

protected:
    using Faulty<Port>::step;
};

class FaultyBuilder final : public FaultyWholeWarehouse<WarehouseBuilder> {
public:
    using FaultyWholeWarehouse::FaultyWholeWarehouse;

    std::unique_ptr<TableTransaction> begin(const std::string& table) override {
        return std::make_unique<FaultyTransaction>(step("begin").begin(table), steps_);
    }
    void put_system_rows(const std::string& name, const RowBatch& rows) override {
        step("put_system_rows").put_system_rows(name, rows);
    }
    void commit() override {
        step("commit of the whole").commit();
        step("answer to commit of the whole");
    }
};

class FaultyWarehouse final : public Faulty<Warehouse>, AdvisoryLocks, ExportTracker, Integrity, Maintenance {
public:
    using Faulty::Faulty;

    AdvisoryLocks& locks() override { return *this; }
    ExportTracker& export_tracker() override { return *this; }
    Integrity& integrity() override { return *this; }
    Maintenance& maintenance() override { return *this; }

    [[nodiscard]] std::string address() const override { return inner_->address(); }
    [[nodiscard]] NameRules name_rules() const override { return inner_->name_rules(); }
    [[nodiscard]] bool allows_parallel_writes() const override { return inner_->allows_parallel_writes(); }
    std::optional<std::int64_t> largest_transaction() override { return inner_->largest_transaction(); }
    Instant clock() override { return inner_->clock(); }
    std::optional<Binding> binding() override { return step("binding").binding(); }
    void rebind(const std::string& source, Duration lock_wait) override { step("rebind").rebind(source, lock_wait); }
    std::vector<TableState> tables() override { return step("stored tables").tables(); }
    std::vector<TableRecord> records() override { return step("records").records(); }
    std::unique_ptr<TableSnapshot> read(const std::string& table) override {
        return std::make_unique<FaultyTable<TableSnapshot>>(step("read table").read(table), steps_);
    }
    std::unique_ptr<WarehouseSnapshot> read_whole() override {
        return std::make_unique<FaultyWholeWarehouse<WarehouseSnapshot>>(step("read_whole").maintenance().read_whole(),
                                                                         steps_);
    }
    std::unique_ptr<WarehouseBuilder> make_whole(const Binding& binding, Duration lock_wait) override {
        return std::make_unique<FaultyBuilder>(step("make_whole").maintenance().make_whole(binding, lock_wait), steps_);
    }
    void check_file() override { step("check file").integrity().check_file(); }
    Inventory inventory() override { return step("inventory").integrity().inventory(); }
    std::vector<std::string> remake_system_objects(Duration lock_wait) override {
        return step("remake_system_objects").integrity().remake_system_objects(lock_wait);
    }
    std::vector<std::string> remake_views_and_indexes(const std::string& table, Duration lock_wait) override {
        return step("remake_views_and_indexes").integrity().remake_views_and_indexes(table, lock_wait);
    }
    void assume(const Binding& binding) override { inner_->integrity().assume(binding); }
    std::vector<LoggedOperation> recoveries() override { return step("recoveries").integrity().recoveries(); }
    void restore_runs(WarehouseSnapshot& copy, const std::map<std::string, Instant>& tables,
                      Duration lock_wait) override {
        step("restore_runs").maintenance().restore_runs(copy, tables, lock_wait);
    }
    void trim_runs_without_table(Instant before, Duration lock_wait) override {
        step("trim_runs_without_table").maintenance().trim_runs_without_table(before, lock_wait);
    }
    void mask_messages(const std::function<bool(std::string&)>& mask, Duration lock_wait) override {
        step("mask_messages").maintenance().mask_messages(mask, lock_wait);
    }
    void scrub(std::span<const Layout> tables, Duration lock_wait) override {
        step("scrub").maintenance().scrub(tables, lock_wait);
    }
    void prepare_export(const Layout& layout, Duration lock_wait) override {
        step("prepare_export").export_tracker().prepare_export(layout, lock_wait);
    }
    std::vector<Bookmark> bookmarks() override { return step("bookmarks").export_tracker().bookmarks(); }
    void remove(const Bookmark& bookmark, Duration lock_wait) override {
        step("remove").export_tracker().remove(bookmark, lock_wait);
    }
    void save(const Bookmark& bookmark, Duration lock_wait) override {
        step("save").export_tracker().save(bookmark, lock_wait);
    }
    bool try_lock(const std::string& name) override { return step("try_lock").locks().try_lock(name); }
    bool is_locked_by_another(const std::string& name) override {
        return step("is_locked_by_another").locks().is_locked_by_another(name);
    }

    Binding bind(const Binding& wanted, Duration lock_wait) override {
        Binding bound = step("bind").bind(wanted, lock_wait);
        step("answer to bind");
        return bound;
    }
    std::unique_ptr<TableTransaction> begin(const std::string& table, Duration lock_wait) override {
        return std::make_unique<FaultyTransaction>(step("begin").begin(table, lock_wait), steps_);
    }
    void record_failure(const TableResult& result, Instant time) override {
        step("record_failure").record_failure(result, time);
    }
};

}  // namespace gmsync::contract
