#include "warehouses/sql/load.hpp"

#include <utility>

#include "warehouses/sql/books.hpp"
#include "warehouses/sql/bulk_load.hpp"
#include "warehouses/sql/change_sql.hpp"
#include "warehouses/sql/events.hpp"
#include "warehouses/sql/indexes.hpp"
#include "warehouses/sql/portions.hpp"
#include "warehouses/sql/reading.hpp"
#include "warehouses/sql/records.hpp"
#include "warehouses/sql/reshaping.hpp"
#include "warehouses/sql/row_codec.hpp"
#include "warehouses/sql/versions.hpp"

namespace gmsync::sql {
namespace {

/// The reading half of a transaction on one table.
template <typename Port>
class SqlReader : public Port {
public:
    SqlReader(const Database& database, const std::string& table, std::unique_ptr<Transaction> transaction)
        : database_(database),
          transaction_(std::move(transaction)),
          state_(read_state(database.link, table)),
          layout_(state_ ? state_->layout : Layout()),
          reading_(database_, layout_) {}

    [[nodiscard]] const std::optional<TableState>& state() const override { return state_; }
    void scan_prints(const std::function<void(const Held&)>& sink) override { reading_.scan_prints(sink); }
    void scan_rows(Presence presence, std::span<const ColumnId> columns, const HeldRowSink& sink) override {
        reading_.scan_rows(presence, columns, sink);
    }
    std::vector<Held> lookup(Presence presence, std::span<const Hash> keys) override {
        return reading_.lookup(presence, keys);
    }
    void scan_stored(const RowFilter& filter, const std::function<void(StoredRow&&)>& sink) override {
        reading_.scan_stored(filter, sink);
    }
    void scan_versions(const VersionFilter& filter, const VersionSink& sink) override {
        sql::scan_versions(database_, layout_, filter, sink);
    }
    std::vector<RunPair> changing_runs() override { return read_changing_runs(database_, layout_.table); }
    void scan_events(std::int64_t first, std::int64_t last, const std::function<void(Event&&)>& sink) override {
        sql::scan_events(database_.link, layout_.table, first, last, sink);
    }
    std::vector<SchemaVersion> schemas() override { return read_schemas(database_.link, layout_.table); }
    std::vector<Gap> gaps() override { return read_gaps(database_.link, layout_.table); }

    Census census(Part part, const Portion& portion) override { return take_census(database_, layout_, part, portion); }
    void scan_removed(std::int64_t after_seq, const std::function<void(RowId)>& sink) override {
        sql::scan_removed(database_.link, layout_.table, after_seq, sink);
    }
    std::set<WallTime> start_days(std::optional<std::int64_t> after_seq) override {
        return read_start_days(database_, layout_, after_seq);
    }

protected:
    Database database_;
    std::unique_ptr<Transaction> transaction_;
    std::optional<TableState> state_;
    Layout layout_;
    Reading reading_;
};

class SqlLoad final : public SqlReader<Load> {
public:
    using SqlReader::SqlReader;

    std::vector<std::string> stored_names() override { return read_stored_names(database_.link); }

    RowId last_taken_id(RowId last) override {
        if (!database_.dialect.has_unique_ids()) return last;
        const auto highest =
            database_.link.query({"SELECT MAX(_gm_id) FROM " + database_.dialect.table(layout_.name), {}, 1});
        return std::max<RowId>(last, std::stoll(highest.at(0).at(0).value_or("0")));
    }

    void remove_doubles() override { database_.execute_all({database_.dialect.remove_doubles(layout_.name)}); }

    Layout reshape(const Layout& wanted) override {
        Reshaped shape{wanted};
        if (state_) {
            shape = grow_table(database_, state_->layout, wanted);
        } else {
            create_table(database_, wanted);
        }
        layout_ = std::move(shape.layout);
        warnings_ = std::move(shape.warnings);
        encoder_.reset();
        records_.reset();
        return layout_;
    }

    void append(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp) override {
        if (!bulk_) bulk_.emplace(database_, layout_, encoder(), age());
        bulk_->append(rows, changes, stamp.seq);
    }

    void apply(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp) override {
        std::set<Op> ops;
        for (const Change& change : changes) {
            stage_change(rows, change, stamp);
            ops.insert(change.op);
        }
        encoder().flush(stage_writer());
        std::vector<std::string> statements = apply_staged(database_, layout_, ops, stamp);
        statements.push_back(database_.dialect.empty_temporary(stage_));
        database_.execute_all(std::move(statements));
    }

    std::map<Hash, WallTime> last_boundaries(std::span<const Hash> keys, std::int64_t seq) override {
        require_indexes();
        return reading_.last_boundaries(keys, seq);
    }

    std::int64_t close_outdated_versions(WallTime boundary, CommitStamp stamp) override {
        return database_.link.execute(sql::close_outdated_versions(database_, layout_, boundary, stamp));
    }

    std::int64_t open_versions(std::span<const FirstVersion> versions, CommitStamp stamp) override {
        for (const FirstVersion& first : versions) {
            const Change change{.op = Op::Reprint,
                                .id = first.row.id,
                                .print = first.row.print,
                                .boundary = first.start,
                                .version_id = first.version_id};
            stage_change(RowBatch(), change, stamp);
        }
        encoder().flush(stage_writer());
        const std::int64_t opened = database_.link.execute(open_staged_versions(database_, layout_, stamp));
        database_.link.execute(database_.dialect.empty_temporary(stage_));
        return opened;
    }

    std::int64_t retire_versions(const Retirement& which, CommitStamp stamp) override {
        return sql::retire_versions(database_, layout_, which, stamp);
    }

    void put_rows(std::span<const StoredRow> rows) override { records().put(rows); }
    void put_versions(std::span<const Version> versions) override { records().put(versions); }
    void put_events(std::span<const Event> events) override { sql::put_events(database_.link, layout_.table, events); }
    void drop_rows(std::span<const Address> rows) override { records().drop(Part::Rows, rows); }
    void drop_versions(std::span<const Address> versions) override { records().drop(Part::Versions, versions); }
    void drop_events(std::span<const std::int64_t> offsets) override {
        sql::drop_events(database_.link, layout_.table, offsets);
    }
    void replace_gaps(std::span<const Gap> gaps) override { sql::replace_gaps(database_, layout_.table, gaps); }
    std::int64_t compact_events(std::int64_t first, std::int64_t last) override {
        return sql::compact_events(database_, layout_.table, first, last);
    }

    std::vector<Warning> warnings() override {
        std::vector<Warning> all = warnings_;
        for (Warning& warning : encoder().warnings()) all.push_back(std::move(warning));
        for (Warning& warning : records().warnings()) all.push_back(std::move(warning));
        return all;
    }

    void commit(const Commit& commit) override {
        finish_tables(commit.state);
        write_state(database_, commit.state, age());
        if (commit.result) write_run(database_, *commit.result, commit.state.checkpoint.clock.now, commit.state.seq);
        if (commit.schema_changes) write_schema(database_, commit.state, *commit.schema_changes);
        if (commit.gap) write_gap(database_, layout_.table, *commit.gap);
        if (commit.upkeep) write_upkeep(database_, layout_.table, *commit.upkeep);
        if (transaction_) transaction_->commit();
    }

private:
    [[nodiscard]] TableAge age() const { return state_ ? TableAge::Old : TableAge::NewInThisTransaction; }

    /// A first load leaves them until it is whole, or has to be finished by comparing.
    void require_indexes() {
        if (std::exchange(has_indexes_, true)) return;
        std::vector<std::string> statements;
        for (const IndexDefinition& index : indexes_of(layout_, database_.dialect)) statements.push_back(index.create);
        database_.link.add_indexes(statements);
    }

    RowEncoder& encoder() {
        if (!encoder_) encoder_.emplace(layout_, layout_.live_columns(), database_.zone);
        return *encoder_;
    }

    Records& records() {
        if (!records_) records_.emplace(database_, layout_);
        return *records_;
    }

    RowWriter& stage_writer() {
        if (!stage_writer_) {
            require_indexes();
            stage_ = stage_table(layout_, database_.dialect);
            database_.link.execute(database_.dialect.create_temporary(stage_));
            stage_writer_ = database_.link.writer(stage, stage_fields(layout_), TableAge::Old);
        }
        return *stage_writer_;
    }

    void stage_change(const RowBatch& rows, const Change& change, CommitStamp stamp) {
        RowWriter& out = stage_writer();
        if (carries_row(change.op)) {
            encoder().write(out, rows, change.row, Part::Rows);
        } else {
            encoder().write_nulls(out);
        }
        write_identity(out, layout_, change, stamp.seq);
        out.integer(static_cast<int>(change.op));
        out.integer(change.held_key);
        out.value(name_of(change.reason));
        out.boundary(change.boundary);
        out.integer(change.version_id);
        out.end_row();
    }

    void finish_tables(const TableState& state) {
        if (bulk_) bulk_->finish();
        if (stage_writer_) database_.link.execute(database_.dialect.drop_temporary(stage_));
        stage_writer_.reset();
        if (!state.checkpoint.loading) require_indexes();
        if (needs_live_index(state) && !(state_ && needs_live_index(*state_))) {
            database_.link.add_indexes({create_live_index(layout_, database_.dialect)});
        }
    }

    bool has_indexes_ = state_ && !state_->checkpoint.loading;
    std::vector<Warning> warnings_;
    std::optional<RowEncoder> encoder_;
    std::optional<Records> records_;
    std::optional<BulkLoad> bulk_;
    TemporaryTable stage_;
    std::unique_ptr<RowWriter> stage_writer_;
};

}  // namespace

std::unique_ptr<Load> begin_load(const Database& database, const std::string& table, std::unique_ptr<Transaction> own) {
    return std::make_unique<SqlLoad>(database, table, std::move(own));
}

std::unique_ptr<TableReader> begin_reading(const Database& database, const std::string& table,
                                           std::unique_ptr<Transaction> own) {
    return std::make_unique<SqlReader<TableReader>>(database, table, std::move(own));
}

}  // namespace gmsync::sql
