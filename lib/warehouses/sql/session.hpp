#pragma once

#include <functional>
#include <memory>
#include <span>

#include <algorithm>
#include "db/text_query.hpp"
#include "model/error.hpp"
#include "warehouses/sql/catalog_listing.hpp"
#include "warehouses/sql/dialect.hpp"

// To be a warehouse, a SQL database has to supply only a SqlSession and a Dialect.
namespace gmsync::sql {

/// Writes rows a cell at a time, in the order of its fields. What it is given must last until flush().
class RowWriter {
public:
    virtual ~RowWriter() = default;

    virtual void null() = 0;
    virtual void integer(std::int64_t number) = 0;
    /// Writes to a DateTime field, in such a way that it compares rightly with a time or a date that someone types.
    virtual void boundary(WallTime time) = 0;
    virtual void json(std::string_view text) = 0;
    /// Writes a canonical value if the field holds it exactly. Otherwise it writes nothing, and returns false.
    virtual bool value(std::string_view text) = 0;
    virtual void end_row() = 0;
    /// Sends the rows so far, so that any later statement sees them.
    virtual void flush() = 0;
};

/// A record is one row of a result.
class Record {
public:
    virtual ~Record() = default;

    virtual std::int64_t integer(std::size_t column) = 0;
    /// Gives a cell's canonical text, which lasts until the next call.
    virtual Cell value(std::size_t column, ColumnType stored) = 0;
};

enum class TableAge { Old, NewInThisTransaction };

/// A copy is written once, and nobody reads it meanwhile.
enum class Purpose { Warehouse, Copy };

/// A session connects when it is first needed, and again after its connection broke.
class SqlSession {
public:
    virtual ~SqlSession() = default;

    [[nodiscard]] virtual std::string address() const = 0;
    [[nodiscard]] virtual const Dialect& dialect() const = 0;
    /// Tells whether the file, database or schema is there. Only create() makes it.
    virtual bool exists() = 0;
    virtual void create(Purpose purpose) = 0;
    /// Tells whether anything, ours or not, goes by this name.
    virtual bool has_object(const std::string& name) = 0;
    virtual bool has_any_object() = 0;
    virtual bool has_index(const std::string& index, const std::string& /*table*/) { return has_object(index); }
    /// Reads the catalog in one query.
    virtual CatalogListing list_catalog(CatalogScope scope) = 0;
    /// Tells whether the catalog may leave out a relation of this archived table, although nobody has dropped it.
    virtual bool may_hide(const std::string& /*table*/, const std::string& /*relation*/) { return false; }
    /// Sets the warehouse's zone, for the instants that the session reads and writes.
    void use_zone(const Zone& zone) { zone_ = zone; }

    /// Begins a transaction that holds the lock of this name, and returns false if it did not get the lock in time.
    virtual bool begin_write(const std::string& lock, Duration wait) = 0;
    virtual void begin_read() = 0;
    virtual std::optional<std::int64_t> largest_transaction() { return std::nullopt; }
    virtual void commit() = 0;
    virtual void rollback() noexcept = 0;

    /// Returns how many rows the last statement changed.
    virtual std::int64_t execute(const std::string& statements) = 0;
    virtual std::vector<TextRow> query(const TextQuery& query) = 0;
    /// Streams a result in constant memory. The connection is busy meanwhile, so `visit` may not use this session.
    virtual void stream(const std::string& select, const std::function<void(Record&)>& visit) = 0;
    /// Makes a writer for `table`, which is already spelled as SQL.
    virtual std::unique_ptr<RowWriter> writer(const std::string& table, std::vector<Field> fields, TableAge age) = 0;

    // Tables change shape within the transaction, and these defaults serve where DDL can be rolled back. Elsewhere a
    // session has to keep DDL from showing, and from committing, by other means.

    /// Reserves the names of the tables and views that this transaction is about to make, or returns one that is taken.
    virtual std::optional<std::string> reserve(std::span<const std::string> names);
    /// These are called before DDL on a table, and before the transaction writes any row. Dialect::table() may change
    /// with them.
    virtual void will_create(const std::string& /*table*/) {}
    virtual void will_alter(const std::string& /*table*/) {}
    virtual void rename_table(const std::string& from, const std::string& to);
    void rename_column(const std::string& table, const std::string& from, const std::string& to);
    /// Runs DDL on views, comments and indexes, which may be put off until the commit.
    virtual void define(const std::vector<std::string>& statements);
    /// Creates indexes as early as it can, since later statements need them and they do no harm after a rollback.
    virtual void add_indexes(const std::vector<std::string>& statements) { define(statements); }
    /// Undoes `change` if it throws Fault::Blocked, and the transaction can go on.
    virtual void attempt(const std::function<void()>& change);
    /// Drops those of our views that stand in the way of change_type(). Returns the statements that give them their
    /// grants back once they are made again.
    virtual std::vector<std::string> drop_views(std::span<const std::string> /*views*/) { return {}; }
    virtual void change_type(const std::string& table, const std::string& column, ColumnType from, ColumnType to) = 0;

    virtual void check_file() {}
    /// Overwrites the space that removed rows of these tables have left. It has to be called outside a transaction.
    virtual void scrub(std::span<const std::string> tables, Duration wait) = 0;
    /// Advisory locks outlast transactions, and end with the process.
    virtual bool try_advisory_lock(const std::string& name) = 0;
    virtual bool is_locked_by_another(const std::string& name) = 0;

protected:
    [[nodiscard]] const Zone& zone() const { return zone_; }
    /// Tells whether a query of one column gives any row.
    bool finds(std::string select, TextRow parameters = {}) {
        return !query({std::move(select), std::move(parameters), 1}).empty();
    }

private:
    Zone zone_;
};

/// Makes the error for a reader whose snapshot does not cover a change to a table's shape.
Error overtaken_by_sync();

/// This is a warehouse's database, as the code that all SQL warehouses share sees it.
struct Database {
    SqlSession& session;
    const Dialect& dialect;
    Zone zone;
    int format = 0;  ///< as it was when the warehouse was opened
    std::vector<std::string> missing_system_tables;

    [[nodiscard]] bool lacks(std::string_view system_table) const {
        return std::ranges::count(missing_system_tables, system_table) > 0;
    }
    /// Queries a system table. One that is missing reads as empty, so that the rest can still be checked and copied.
    [[nodiscard]] std::vector<TextRow> select_from(std::string_view system_table, const TextQuery& query) const {
        return lacks(system_table) ? std::vector<TextRow>() : session.query(query);
    }
    /// Throws if a system table is missing.
    void require_system_tables() const;
    [[nodiscard]] std::string instant_text(Instant time) const { return dialect.instant_text(time, zone); }
    /// Runs the statements that are not empty, in one round trip.
    void execute_all(std::vector<std::string> statements) const;
};

/// Rolls back unless it was committed.
class Transaction {
public:
    /// Reads one snapshot.
    explicit Transaction(SqlSession& session);
    /// Begins to write, and throws Fault::Locked if another run holds the lock for longer than `wait`.
    Transaction(SqlSession& session, const std::string& lock, Duration wait);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    void commit();

private:
    SqlSession& session_;
    bool open_ = true;
};

}  // namespace gmsync::sql
