#include "warehouses/mysql/warehouse.hpp"

#include <fmt/core.h>
#include <mysqld_error.h>

#include <algorithm>
#include <random>

#include "db/quoting.hpp"
#include "messages/warehouses.hpp"
#include "warehouses/mysql/dialect.hpp"
#include "warehouses/mysql/retyping.hpp"
#include "warehouses/mysql/row_writer.hpp"
#include "warehouses/mysql/snapshot_guard.hpp"
#include "warehouses/sql/overlap.hpp"
#include "warehouses/sql/text_record.hpp"
#include "warehouses/sql/warehouse.hpp"

namespace gmsync::mysql_warehouse {
namespace {

/// Sets how long to wait for analysts' locks, which is never made very short.
std::string set_lock_wait(Duration wait) {
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(std::min(wait, 365 * one_day)).count();
    return fmt::format("SET lock_wait_timeout = {0}, innodb_lock_wait_timeout = {0}",
                       std::max<std::int64_t>(seconds, 5));
}

class MysqlSqlSession final : public sql::SqlSession {
public:
    MysqlSqlSession(MysqlEndpoint endpoint, SqlTrace trace) : session_(std::move(endpoint), std::move(trace)) {}

    [[nodiscard]] const sql::Dialect& dialect() const override { return *dialect_; }
    [[nodiscard]] std::string address() const override { return session_.address(); }

    bool exists() override { return session_.has_database(); }
    void create(sql::Purpose /*purpose*/) override { session_.create_database(); }
    bool has_object(const std::string& name) override {
        return std::ranges::any_of(session_.objects(),
                                   [&](const std::string& other) { return same_name(other, name); });
    }
    bool has_any_object() override { return !shadow_tables_.lasting_objects().empty(); }
    bool has_index(const std::string& index, const std::string& table) override {
        return finds(
            "SELECT 1 FROM information_schema.statistics WHERE table_schema = DATABASE() AND "
            "table_name = :1 AND index_name = :2",
            {table, index});
    }

    sql::CatalogListing list_catalog(sql::CatalogScope scope) override {
        const std::vector<TextRow> rows = catalog_rows(scope);
        // The server reads its catalog a table at a time, and so can miss `_gm_meta` while another run publishes it.
        const auto is_of_meta = [](const TextRow& row) { return row[0] == "_gm_meta" && row[1] == "column"; };
        const bool may_be_torn = !rows.empty() && std::ranges::none_of(rows, is_of_meta);
        return sql::CatalogListing(may_be_torn ? catalog_rows(scope) : rows);
    }

    /// A table's DDL follows its commit, and the catalog shows an account only what it has rights to.
    bool may_hide(const std::string& table, const std::string& relation) override {
        const std::vector<std::string> owners = owners_of_steps(session_);
        if (std::ranges::count(owners, table) + std::ranges::count(owners, "") > 0) return true;
        try {
            session_.rows("SELECT * FROM " + quote_name(relation) + " LIMIT 0");
        } catch (const Error& error) {
            if (error.fault() != Fault::Failed) throw;
            return session_.last_error() == ER_TABLEACCESS_DENIED_ERROR;
        }
        return false;
    }

    bool begin_write(const std::string& lock, Duration wait) override {
        wait_ = wait;
        if (!session_.lock(owner_lock(lock), wait)) return false;
        start(Mode::Unwritten, [&] {
            session_.execute(set_lock_wait(wait));
            shadow_tables_.begin(lock, wait);
            // Unlike START TRANSACTION, this still holds after DDL on a shadow table has committed.
            session_.execute("SET autocommit = 0");
        });
        return true;
    }

    void begin_read() override {
        session_.has_database();
        start(Mode::Reading, [&] { guard_.begin(); });
    }

    std::optional<std::int64_t> largest_transaction() override { return session_.largest_transaction(); }

    void commit() override {
        shadow_tables_.prepare_commit();
        session_.execute("COMMIT; SET autocommit = 1");
        shadow_tables_.finish_commit();
        session_.unlock_all();
        end();
    }

    void rollback() noexcept override {
        try {
            session_.execute("ROLLBACK; SET autocommit = 1");
            shadow_tables_.discard();
            session_.unlock_all();
        } catch (const std::exception&) {
            // The server then rolls back, and frees the locks.
            session_.close();
        }
        end();
    }

    std::int64_t execute(const std::string& statements) override {
        note_writing();
        return session_.execute(statements).rows;
    }
    std::vector<TextRow> query(const TextQuery& query) override {
        if (query.columns == 0) note_writing();
        if (mode_ != Mode::Reading) return session_.query(query);
        std::vector<TextRow> rows;
        guard_.watch(query.sql, [&] { rows = session_.query(query); });
        return rows;
    }

    void stream(const std::string& select, const std::function<void(sql::Record&)>& visit) override {
        sql::TextRecord<canonical> record;
        const auto read = [&] {
            session_.stream(select, [&](std::span<const Cell> cells) { visit(record.showing(cells)); });
        };
        if (mode_ != Mode::Reading) return read();
        guard_.watch(select, read);
    }

    std::unique_ptr<sql::RowWriter> writer(const std::string& table, std::vector<sql::Field> fields,
                                           sql::TableAge /*age*/) override {
        note_writing();
        return make_row_writer(session_, table, std::move(fields));
    }

    /// A shadow table does not occupy its final name, so a lock has to.
    std::optional<std::string> reserve(std::span<const std::string> names) override {
        for (const std::string& name : names) {
            const auto is_this = [&](const std::vector<std::string>& row) { return same_name(row[1], name); };
            if (!shadow_tables_.is_making() && (!session_.lock("name " + fold_case(name), wait_) ||
                                                std::ranges::any_of(unpublished_tables(session_), is_this))) {
                throw Error(Fault::Transient, msg::name_being_made(name));
            }
        }
        return SqlSession::reserve(names);
    }
    void will_create(const std::string& table) override {
        require_nothing_to_commit();
        shadow_tables_.add_new(table);
    }
    void will_alter(const std::string& table) override {
        require_nothing_to_commit();
        shadow_tables_.add_copy(table);
    }
    void rename_table(const std::string& from, const std::string& to) override { shadow_tables_.add_renamed(from, to); }
    void define(const std::vector<std::string>& statements) override { shadow_tables_.put_off(statements); }
    void add_indexes(const std::vector<std::string>& statements) override {
        if (mode_ == Mode::Written) return define(statements);
        for (const std::string& statement : statements) run_repeatable(session_, statement);
    }
    /// Nothing that others built blocks a change to a shadow table.
    void attempt(const std::function<void()>& change) override { change(); }

    void change_type(const std::string& table, const std::string& column, ColumnType from, ColumnType to) override {
        change_column_type(session_, {*this, *dialect_, zone()}, table, column, from, to);
    }

    void scrub(std::span<const std::string> tables, Duration wait) override {
        session_.execute(set_lock_wait(wait));
        for (const std::string& table : tables) session_.execute("ALTER TABLE " + quote_name(table) + " FORCE");
    }

    bool try_advisory_lock(const std::string& name) override { return session_.try_advisory_lock(name); }
    bool is_locked_by_another(const std::string& name) override { return session_.is_advisory_lock_taken(name); }

private:
    std::vector<TextRow> catalog_rows(sql::CatalogScope scope) {
        std::vector<TextRow> rows = session_.query(
            {fmt::format(
                 "SELECT table_name, 'column', column_name FROM information_schema.columns WHERE {0} UNION ALL "
                 "SELECT table_name, 'index', index_name FROM information_schema.statistics WHERE {0} UNION ALL "
                 "SELECT table_name, 'view', '' FROM information_schema.tables WHERE {0} AND table_type = 'VIEW'",
                 scope == sql::CatalogScope::All
                     ? "table_schema = DATABASE()"
                     : "table_schema = DATABASE() AND table_name LIKE '|_gm|_%' ESCAPE '|'"),
             {},
             3});
        std::vector<std::string> objects;
        for (const TextRow& row : rows) objects.push_back(*row[0]);
        if (is_unfinished(objects)) std::erase_if(rows, [](const TextRow& row) { return row[0]->starts_with("_gm_"); });
        return rows;
    }

    enum class Mode { Idle, Reading, Unwritten, Written };

    void start(Mode mode, const std::function<void()>& begin) {
        session_.set_in_transaction(true);
        mode_ = mode;
        try {
            begin();
        } catch (const Error&) {
            rollback();
            throw;
        }
    }

    void end() noexcept {
        session_.set_in_transaction(false);
        shadow_tables_.forget();
        mode_ = Mode::Idle;
    }

    void note_writing() {
        if (mode_ == Mode::Unwritten) mode_ = Mode::Written;
    }

    void require_nothing_to_commit() const {
        if (mode_ == Mode::Unwritten || shadow_tables_.is_making()) return;
        throw Error(Fault::Failed, msg::reshaped_after_writing());
    }

    Session session_;
    ShadowTables shadow_tables_{session_};
    SnapshotGuard guard_{session_};
    std::unique_ptr<sql::Dialect> dialect_ = make_dialect(session_, shadow_tables_);
    Mode mode_ = Mode::Idle;
    Duration wait_{0};
};

/// A lock that one session takes shows to the other. Host names, ports and server ids can all be alike, or unlike,
/// by chance.
bool share_a_server(sql::SqlSession& warehouse, mysql::Connection& source) {
    std::random_device random;
    const std::string name = fmt::format("'gmsync probe {}{}'", random(), random());
    const auto require_success = [&](const std::string& call) {
        if (warehouse.query({"SELECT " + call, {}, 1}).at(0).at(0) == "1") return;
        throw Error(Fault::Transient, msg::probe_lock_lost(warehouse.address()));
    };
    require_success("GET_LOCK(" + name + ", 0)");
    const bool is_seen = !source.query("SELECT IS_USED_LOCK(" + name + ")").at(0).at(0).at(0).empty();
    // A lock ends with its session, so its absence proves nothing unless it is still held now.
    require_success("RELEASE_LOCK(" + name + ")");
    return is_seen;
}

}  // namespace
}  // namespace gmsync::mysql_warehouse

namespace gmsync {

std::unique_ptr<Warehouse> make_warehouse(const MysqlEndpoint& endpoint, SqlTrace trace) {
    return sql::make_warehouse(std::make_unique<mysql_warehouse::MysqlSqlSession>(endpoint, std::move(trace)));
}

Overlap find_overlap(const MysqlEndpoint& source, const MysqlEndpoint& warehouse) {
    if (source.database.empty() || !same_name(source.database, warehouse.database)) return Overlap::None;
    mysql_warehouse::MysqlSqlSession written(warehouse, {});
    if (!written.exists()) return Overlap::None;

    mysql::Connection read(source, {});
    // The server knows whether letter case counts.
    const std::string name = "SELECT IF(@@lower_case_table_names, LOWER(DATABASE()), DATABASE())";
    if (written.query({name, {}, 1}).at(0).at(0) != read.query(name).at(0).at(0).at(0)) return Overlap::None;
    if (mysql_warehouse::share_a_server(written, read)) return Overlap::SameDatabase;
    return sql::overlap_by_tables(written, [&] {
        const mysql::Result rows = read.query("SHOW TABLES").at(0);
        std::vector<std::string> tables;
        for (const auto& row : rows) tables.push_back(row.at(0));
        return tables;
    });
}

Overlap find_overlap(SourceCatalog& source, const MysqlEndpoint& warehouse) {
    mysql_warehouse::MysqlSqlSession written(warehouse, {});
    return sql::overlap_by_tables(written, [&] { return source.tables(); });
}

}  // namespace gmsync
