#include "warehouses/sql/warehouse.hpp"

#include "messages/warehouses.hpp"
#include "ports/maintenance.hpp"
#include "warehouses/sql/binding.hpp"
#include "warehouses/sql/columns.hpp"
#include "warehouses/sql/format.hpp"
#include "warehouses/sql/indexes.hpp"
#include "warehouses/sql/inventory.hpp"
#include "warehouses/sql/run_log.hpp"
#include "warehouses/sql/system_schema.hpp"
#include "warehouses/sql/system_tables.hpp"
#include "warehouses/sql/table_transaction.hpp"
#include "warehouses/sql/views.hpp"

namespace gmsync::sql {
namespace {

using namespace std::chrono_literals;

// No table has an empty name.
const std::string system_tables_lock;

class SqlWarehouseBuilder final : public WarehouseBuilder {
public:
    SqlWarehouseBuilder(const Database& database, std::unique_ptr<Transaction> transaction)
        : database_(database), transaction_(std::move(transaction)) {}

    std::vector<TableState> tables() override { return read_states(database_); }
    std::unique_ptr<TableSnapshot> read(const std::string& table) override {
        return begin_reading(database_, table, nullptr);
    }
    [[nodiscard]] std::vector<std::string> system_tables() const override {
        std::vector<std::string> all;
        for (const SystemTable& system_table : portable_system_tables()) all.push_back(system_table.name);
        return all;
    }
    void scan_system_table(const std::string& system_table, const BatchSink& sink) override {
        sql::scan_system_table(database_, system_table_named(system_table), sink);
    }

    std::unique_ptr<TableTransaction> begin(const std::string& table) override {
        return begin_transaction(database_, table, nullptr);
    }
    void put_system_rows(const std::string& system_table, const RowBatch& rows) override {
        sql::put_system_rows(database_, system_table_named(system_table), rows);
    }
    void commit() override { transaction_->commit(); }

private:
    Database database_;
    std::unique_ptr<Transaction> transaction_;
};

class SqlWarehouse final : public Warehouse,
                           private AdvisoryLocks,
                           private ExportTracker,
                           private Integrity,
                           private Maintenance {
public:
    explicit SqlWarehouse(std::unique_ptr<SqlSession> session)
        : session_(std::move(session)), dialect_(session_->dialect()) {}

    [[nodiscard]] std::string address() const override { return session_->address(); }
    [[nodiscard]] NameRules name_rules() const override { return dialect_.name_rules(); }
    [[nodiscard]] bool allows_parallel_writes() const override { return dialect_.allows_parallel_writes(); }
    std::optional<std::int64_t> largest_transaction() override { return session_->largest_transaction(); }

    AdvisoryLocks& locks() override { return *this; }
    ExportTracker& export_tracker() override { return *this; }
    Integrity& integrity() override { return *this; }
    Maintenance& maintenance() override { return *this; }

    Instant clock() override {
        // A SQLite file that is not there yet cannot be asked, and has this host's clock anyway.
        if (!session_->exists()) return host_now();
        const auto rows = session_->query({"SELECT " + dialect_.as_text("CURRENT_TIMESTAMP"), {}, 1});
        return parse_instant(rows.at(0).at(0).value()).value();
    }

    std::optional<Binding> binding() override {
        if (!bound_ && session_->exists() && look_for_system_tables()) bound_ = read_binding(unbound());
        if (!bound_) return std::nullopt;
        session_->use_zone(bound_->binding.zone);
        return bound_->binding;
    }

    Binding bind(const Binding& wanted, Duration lock_wait) override {
        session_->create(Purpose::Warehouse);
        Transaction transaction(*session_, system_tables_lock, lock_wait);
        if (!look_for_system_tables()) create_warehouse(wanted);
        transaction.commit();
        return binding().value();
    }

    void rebind(const std::string& source, Duration lock_wait) override {
        Transaction transaction(database().session, system_tables_lock, lock_wait);
        session_->query({"UPDATE _gm_meta SET value = :1 WHERE name = 'source'", {source}});
        transaction.commit();
        bound_.reset();
    }

    std::vector<TableState> tables() override { return read_states(database()); }

    std::vector<TableRecord> records() override {
        const Database bound = database();
        const Transaction snapshot(*session_);
        return read_records(bound);
    }

    Inventory inventory() override {
        // A connection that has lived long may have missed the loss of a system table, or its return.
        if (std::exchange(has_taken_inventory_, true)) look_for_system_tables();
        Inventory found = take_inventory(database());
        missing_system_tables_ = found.missing_system_tables;
        if (!found.broken.empty()) {
            // What another run has committed between two reads does not look broken twice.
            const Inventory first = std::exchange(found, take_inventory(database()));
            std::erase_if(found.broken, [&](const auto& entry) { return !first.broken.contains(entry.first); });
        }
        found.needs_system_objects = found.needs_system_objects || !bound_->is_stored;
        return found;
    }

    void check_file() override { session_->check_file(); }

    std::vector<std::string> remake_system_objects(Duration lock_wait) override {
        Database bound = database();
        Transaction transaction(*session_, system_tables_lock, lock_wait);
        std::vector<std::string> made = remake_system_tables(bound, session_->list_catalog(CatalogScope::SystemTables));
        bound.missing_system_tables.clear();
        if (!bound_->is_stored) {
            write_binding(bound, bound_->binding);
            if (std::ranges::count(made, "_gm_meta") == 0) made.emplace_back("_gm_meta");
        }
        if (std::ranges::count(made, "_gm_gaps") > 0) {
            for (const TableState& state : read_states(bound))
                replace_gaps(bound, state.layout.table, state.gaps.value_or(std::vector<Gap>()));
        }
        transaction.commit();
        missing_system_tables_.clear();
        bound_->is_stored = true;
        return made;
    }

    std::vector<std::string> remake_views_and_indexes(const std::string& table, Duration lock_wait) override {
        const Database bound = database();
        Transaction transaction(*session_, table, lock_wait);
        const std::optional<TableState> state = read_state(bound, table);
        if (!state) return {};
        const CatalogListing catalog = session_->list_catalog(CatalogScope::All);
        session_->add_indexes(recreate_indexes(missing_indexes(*state, catalog, dialect_), dialect_));
        if (has_format_1_index(state->layout, catalog, dialect_)) {
            session_->define(replace_views(state->layout, dialect_));
            session_->define({format_1_index(state->layout, dialect_).drop});
        } else {
            remake_views(bound, state->layout, catalog);
        }
        transaction.commit();
        return missing_derived_objects(*state, catalog, dialect_);
    }

    void assume(const Binding& binding) override {
        bound_ = FoundBinding{{binding.source, binding.zone, format_version}, false};
    }

    std::vector<LoggedOperation> recoveries() override {
        const Database bound = database();
        std::vector<LoggedOperation> log = read_archive_log(bound);
        std::erase_if(log, [](const LoggedOperation& logged) { return !is_recovery(logged.entry.action); });
        for (const TableState& state : read_states(bound)) {
            for (const Recovery& recovery : state.recoveries) {
                const auto is_this = [&](const LoggedOperation& logged) {
                    return logged.table == state.layout.table && logged.entry.is_same_as(recovery.entry);
                };
                if (std::ranges::none_of(log, is_this)) log.push_back({state.layout.table, recovery.entry});
            }
        }
        std::ranges::stable_sort(log, {}, [](const LoggedOperation& logged) { return logged.entry.time; });
        return log;
    }

    std::unique_ptr<TableTransaction> begin(const std::string& table, Duration lock_wait) override {
        const Database bound = database();
        return begin_transaction(bound, table, std::make_unique<Transaction>(*session_, table, lock_wait));
    }

    std::unique_ptr<TableSnapshot> read(const std::string& table) override {
        const Database bound = database();
        return begin_reading(bound, table, std::make_unique<Transaction>(*session_));
    }

    void record_failure(const TableResult& result, Instant time) override {
        const Database bound = database();
        Transaction transaction(*session_, system_tables_lock, 10s);
        write_run(bound, result, time, std::nullopt);
        transaction.commit();
    }

    std::unique_ptr<WarehouseSnapshot> read_whole() override {
        const Database bound = database();
        return std::make_unique<SqlWarehouseBuilder>(bound, std::make_unique<Transaction>(*session_));
    }

    std::unique_ptr<WarehouseBuilder> make_whole(const Binding& binding, Duration lock_wait) override {
        // Emptiness is checked twice, since create() would already change the settings of someone else's file.
        if (session_->exists()) require_empty();
        session_->create(Purpose::Copy);
        session_->use_zone(binding.zone);
        auto transaction = std::make_unique<Transaction>(*session_, system_tables_lock, lock_wait);
        require_empty();
        return std::make_unique<SqlWarehouseBuilder>(create_warehouse(binding), std::move(transaction));
    }

    void restore_runs(WarehouseSnapshot& copy, const std::map<std::string, Instant>& tables,
                      Duration lock_wait) override {
        const Database bound = database();
        Transaction transaction(*session_, system_tables_lock, lock_wait);
        sql::restore_runs(bound, copy, tables);
        transaction.commit();
    }

    void trim_runs_without_table(Instant before, Duration lock_wait) override {
        const Database bound = database();
        Transaction transaction(*session_, system_tables_lock, lock_wait);
        sql::trim_runs_without_table(bound, before);
        transaction.commit();
    }

    void mask_messages(const std::function<bool(std::string&)>& mask, Duration lock_wait) override {
        const Database bound = database();
        Transaction transaction(*session_, system_tables_lock, lock_wait);
        sql::mask_messages(bound, mask);
        transaction.commit();
    }

    void scrub(std::span<const Layout> tables, Duration lock_wait) override {
        std::vector<std::string> all{"_gm_events", "_gm_runs"};
        for (const Layout& layout : tables) {
            for (const Part part : parts_of(layout)) all.push_back(table_name(part, layout));
        }
        session_->scrub(all, lock_wait);
    }

    void prepare_export(const Layout& layout, Duration lock_wait) override {
        SqlSession& session = database().session;
        std::vector<std::string> statements;
        for (const IndexDefinition& index : export_indexes(layout, dialect_)) {
            if (!session.has_index(index.name, table_name(index.part, layout))) statements.push_back(index.create);
        }
        if (statements.empty()) return;
        Transaction transaction(session, layout.table, lock_wait);
        session.add_indexes(statements);
        transaction.commit();
    }

    std::vector<Bookmark> bookmarks() override { return read_bookmarks(database()); }
    void save(const Bookmark& bookmark, Duration lock_wait) override {
        database().require_system_tables();
        Transaction transaction(*session_, system_tables_lock, lock_wait);
        write_bookmark(*session_, bookmark);
        transaction.commit();
    }
    void remove(const Bookmark& bookmark, Duration lock_wait) override {
        Transaction transaction(*session_, system_tables_lock, lock_wait);
        delete_bookmark(*session_, bookmark);
        transaction.commit();
    }
    bool try_lock(const std::string& name) override { return session_->try_advisory_lock(name); }
    bool is_locked_by_another(const std::string& name) override { return session_->is_locked_by_another(name); }

private:
    void require_empty() {
        if (!session_->has_any_object()) return;
        throw Error(Fault::Usage, session_->has_object("_gm_meta") ? msg::destination_holds_archive(address())
                                                                   : msg::destination_holds_tables(address()));
    }

    Database create_warehouse(const Binding& binding) {
        Database made{*session_, dialect_, binding.zone, format_version};
        create_system_tables(made);
        write_binding(made, binding);
        return made;
    }

    /// Notes which system tables are missing, and returns whether at least one exists.
    bool look_for_system_tables() {
        const CatalogListing catalog = session_->list_catalog(CatalogScope::SystemTables);
        missing_system_tables_ = missing_system_tables(catalog);
        return has_system_tables(catalog);
    }

    Database unbound() { return {*session_, dialect_, Zone(), 0, missing_system_tables_}; }

    Database database() {
        const std::optional<Binding> bound = binding();
        if (!bound) throw Error(Fault::Failed, msg::warehouse_not_created(address()));
        return {*session_, dialect_, bound->zone, bound->format, missing_system_tables_};
    }

    std::unique_ptr<SqlSession> session_;
    const Dialect& dialect_;
    std::optional<FoundBinding> bound_;
    std::vector<std::string> missing_system_tables_;
    bool has_taken_inventory_ = false;
};

}  // namespace

std::unique_ptr<Warehouse> make_warehouse(std::unique_ptr<SqlSession> session) {
    return std::make_unique<SqlWarehouse>(std::move(session));
}

}  // namespace gmsync::sql
