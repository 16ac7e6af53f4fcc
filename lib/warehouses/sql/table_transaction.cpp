#include "warehouses/sql/table_transaction.hpp"

#include <utility>

#include "messages/recovery.hpp"
#include "policy/gaps.hpp"
#include "policy/table_choice.hpp"
#include "ports/record_editor.hpp"
#include "warehouses/sql/bulk_load.hpp"
#include "warehouses/sql/change_sql.hpp"
#include "warehouses/sql/events.hpp"
#include "warehouses/sql/format.hpp"
#include "warehouses/sql/indexes.hpp"
#include "warehouses/sql/inventory.hpp"
#include "warehouses/sql/records.hpp"
#include "warehouses/sql/reshaping.hpp"
#include "warehouses/sql/row_codec.hpp"
#include "warehouses/sql/stage.hpp"
#include "warehouses/sql/system_schema.hpp"
#include "warehouses/sql/system_tables.hpp"
#include "warehouses/sql/table_snapshot.hpp"
#include "warehouses/sql/versions.hpp"

namespace gmsync::sql {
namespace {

class SqlTransaction final : public SqlSnapshot<TableTransaction>,
                             private ChangeApplier,
                             private ZipperWriter,
                             private RecordEditor {
public:
    using SqlSnapshot::SqlSnapshot;

    ChangeApplier& changes() override { return *this; }
    ZipperWriter& zipper() override { return *this; }
    RecordEditor& editor() override { return *this; }

    std::vector<std::string> stored_names() override { return read_stored_names(database_); }

    RowId last_taken_id(RowId last) override {
        if (!database_.dialect.has_unique_ids()) return last;
        const auto highest =
            database_.session.query({"SELECT MAX(_gm_id) FROM " + database_.dialect.table(layout_.name), {}, 1});
        return std::max<RowId>(last, std::stoll(highest.at(0).at(0).value_or("0")));
    }

    void remove_duplicates() override {
        for (const Part part : parts_of(layout_))
            database_.execute_all({database_.dialect.remove_duplicates(table_name(part, layout_))});
    }

    Layout reshape(const Layout& wanted) override {
        Reshaped shape{wanted};
        if (state_) {
            shape = grow_table(database_, state_->layout, wanted);
        } else {
            if (has_remains(database_, table_)) throw damaged_table(table_, msg::state_missing());
            create_table(database_, wanted);
        }
        layout_ = std::move(shape.layout);
        warnings_ = std::move(shape.warnings);
        encoder_.reset();
        records_.reset();
        return layout_;
    }

    void take_over_renamed(const Layout& earlier, const TableState& renamed) override {
        database_.require_system_tables();
        rename_table(database_, earlier, renamed.layout.name);
        upgrade_format(database_);
        std::vector<std::string> system_tables{"_gm_tables"};
        for (const SystemTable& system_table : portable_system_tables()) system_tables.push_back(system_table.name);
        for (const std::string& name : system_tables)
            database_.session.query(
                {"UPDATE " + name + " SET table_name = :1 WHERE table_name = :2", {table_, earlier.table}});
        write_state(database_, renamed, TableAge::Old);
        transaction_->commit();
    }

    void append(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp) override {
        if (!bulk_) bulk_.emplace(database_, layout_, encoder(), age());
        bulk_->append(rows, changes, stamp.seq);
    }

    SealedRecords apply(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp) override {
        return stage().apply(rows, changes, stamp);
    }

    std::map<Hash, LastVersion> last_versions(std::span<const Hash> keys, std::int64_t seq) override {
        require_indexes();
        return read_last_versions(database_, layout_, keys, seq);
    }

    std::int64_t close_outdated_versions(WallTime boundary, CommitStamp stamp) override {
        return database_.session.execute(sql::close_outdated_versions(database_, layout_, boundary, stamp));
    }

    std::int64_t open_versions(std::span<const FirstVersion> versions, CommitStamp stamp) override {
        return stage().open_versions(versions, stamp);
    }

    std::int64_t retire_versions(const Retirement& which, CommitStamp stamp) override {
        return sql::retire_versions(database_, layout_, which, stamp);
    }

    void put_rows(std::span<const StoredRow> rows) override { records().put(rows); }
    void put_versions(std::span<const Version> versions) override { records().put(versions); }
    void put_events(std::span<const Event> events) override {
        database_.require_system_tables();
        sql::put_events(database_.session, table_, events);
    }
    void drop_rows(std::span<const RowLocator> rows) override { records().drop(Part::Rows, rows); }
    void drop_versions(std::span<const RowLocator> versions) override { records().drop(Part::Versions, versions); }
    void drop_events(std::span<const std::int64_t> offsets) override {
        sql::drop_events(database_.session, table_, offsets);
    }
    void drop_events_outside(std::int64_t first, std::int64_t last) override {
        sql::drop_events_outside(database_.session, table_, first, last);
    }
    void replace_gaps(std::span<const Gap> gaps) override { new_gaps_.emplace(gaps.begin(), gaps.end()); }
    void replace_schemas(std::span<const SchemaVersion> schemas) override {
        delete_system_rows(database_, "_gm_schemas", table_);
        for (const SchemaVersion& schema : schemas) write_schema(database_, table_, schema);
    }
    void add_to_archive_log(std::span<const ArchiveLogEntry> entries) override {
        for (const ArchiveLogEntry& entry : entries) write_archive_log(database_, table_, entry);
    }
    void trim_logs(LogLimits limits) override { sql::trim_logs(database_, table_, limits); }
    std::int64_t compact_events(std::int64_t first, std::int64_t last) override {
        return sql::compact_events(database_, table_, first, last);
    }

    std::vector<Warning> warnings() override {
        std::vector<Warning> all = warnings_;
        for (Warning& warning : encoder().warnings()) all.push_back(std::move(warning));
        for (Warning& warning : records().warnings()) all.push_back(std::move(warning));
        return all;
    }

    void take_over(const TableState& state) override {
        rebuild_table(database_, state);
        was_unlisted_ = !state_;
        state_ = state;
        layout_ = state.layout;
        has_indexes_ = !state.checkpoint.loading;
    }

    void forget(const std::string& name, const ArchiveLogEntry& entry) override {
        database_.require_system_tables();
        drop_table(database_, name);
        delete_system_rows(database_, "_gm_tables", table_);
        for (const SystemTable& system_table : portable_system_tables()) {
            if (system_table.name != "_gm_upkeep") delete_system_rows(database_, system_table.name, table_);
        }
        write_archive_log(database_, table_, entry);
        transaction_->commit();
    }

    void commit(const Commit& commit) override {
        database_.require_system_tables();
        TableState state = commit.state;
        finish_tables(state);
        upgrade_format(database_);
        if (commit.result) write_run(database_, *commit.result, state.checkpoint.clock.now, state.seq);
        if (commit.schema_changes) {
            write_schema(database_, table_,
                         {state.layout.version, *commit.schema_changes, state.layout.columns,
                          state.checkpoint.clock.now, state.seq});
        }
        if (commit.archive_log_entry) write_archive_log(database_, table_, *commit.archive_log_entry);
        // Only a copy has no transaction of its own. Its gaps and schemas are written after its states, so they cannot
        // be read yet.
        if (transaction_) repeat_system_rows(state, commit.gap);
        if (was_unlisted_)
            database_.session.query(
                {"DELETE FROM _gm_tables WHERE table_name = :1 OR stored_name = :2", {table_, layout_.name}});
        write_state(database_, state, was_unlisted_ ? TableAge::NewInThisTransaction : age());
        if (transaction_) transaction_->commit();
    }

private:
    [[nodiscard]] TableAge age() const { return state_ ? TableAge::Old : TableAge::NewInThisTransaction; }

    /// Writes the gaps if they have changed, and puts into the state what it repeats of the system tables.
    void repeat_system_rows(TableState& state, const std::optional<Gap>& found) {
        if (!state.first_synced) state.first_synced = first_sync_of(state, schemas());
        if (found || !state.gaps) state.gaps = united_gaps(gaps(), state.gaps.value_or(std::vector<Gap>()));
        if (new_gaps_) state.gaps = new_gaps_;
        if (found) state.gaps = united_gaps({&*found, 1}, *state.gaps);
        if (found || new_gaps_) sql::replace_gaps(database_, table_, *state.gaps);
    }

    /// A first load puts off the indexes until it is whole, or has to be finished by comparing.
    void require_indexes() {
        if (std::exchange(has_indexes_, true)) return;
        std::vector<std::string> statements;
        for (const IndexDefinition& index : indexes_of(layout_, database_.dialect)) statements.push_back(index.create);
        database_.session.add_indexes(statements);
    }

    RowEncoder& encoder() {
        if (!encoder_) encoder_.emplace(layout_, layout_.live_columns(), database_.zone);
        return *encoder_;
    }

    Records& records() {
        if (!records_) records_.emplace(database_, layout_);
        return *records_;
    }

    Stage& stage() {
        if (!stage_) {
            require_indexes();
            stage_.emplace(database_, layout_, encoder());
        }
        return *stage_;
    }

    void finish_tables(const TableState& state) {
        if (bulk_) bulk_->finish();
        if (stage_) stage_->drop();
        stage_.reset();
        if (!state.checkpoint.loading) require_indexes();
        if (needs_live_index(state) && !(state_ && needs_live_index(*state_))) {
            database_.session.add_indexes({live_index(layout_, database_.dialect).create});
        }
    }

    bool has_indexes_ = state_ && !state_->checkpoint.loading;
    bool was_unlisted_ = false;
    std::optional<std::vector<Gap>> new_gaps_;
    std::vector<Warning> warnings_;
    std::optional<RowEncoder> encoder_;
    std::optional<Records> records_;
    std::optional<BulkLoad> bulk_;
    std::optional<Stage> stage_;
};

}  // namespace

std::unique_ptr<TableTransaction> begin_transaction(const Database& database, const std::string& table,
                                                    std::unique_ptr<Transaction> own) {
    return std::make_unique<SqlTransaction>(database, table, std::move(own));
}

std::unique_ptr<TableSnapshot> begin_reading(const Database& database, const std::string& table,
                                             std::unique_ptr<Transaction> own) {
    return std::make_unique<SqlSnapshot<TableSnapshot>>(database, table, std::move(own));
}

}  // namespace gmsync::sql
