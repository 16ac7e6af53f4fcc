#pragma once

#include <functional>
#include <memory>
#include <span>

#include "db/text_query.hpp"
#include "model/layout.hpp"
#include "model/value.hpp"

// All that a SQL database has to supply to be a warehouse: a Link to talk over, and a Dialect to talk in.
namespace gmsync::sql {

/// A column that rows are written to.
struct Field {
    std::string name;
    ColumnType type;
};

/// Writes rows a cell at a time, in the order of its fields. What it is given must last until flush().
class RowWriter {
public:
    virtual ~RowWriter() = default;

    virtual void null() = 0;
    virtual void integer(std::int64_t number) = 0;
    /// To a DateTime field, in such a way that it compares rightly with a time or a date that someone types.
    virtual void boundary(WallTime time) = 0;
    virtual void json(std::string_view text) = 0;
    /// False, and nothing is written, unless the field holds this canonical value exactly.
    virtual bool value(std::string_view text) = 0;
    virtual void end_row() = 0;
    /// The rows so far are in the table for any statement after this.
    virtual void flush() = 0;
};

/// One row of a result.
class Record {
public:
    virtual ~Record() = default;

    virtual std::int64_t integer(std::size_t column) = 0;
    /// Canonical text, which lasts until the next call.
    virtual Cell value(std::size_t column, ColumnType stored) = 0;
};

enum class TableAge { Old, NewInThisTransaction };

/// A connection, which is made when it is first needed and again after it broke.
class Link {
public:
    virtual ~Link() = default;

    [[nodiscard]] virtual std::string address() const = 0;
    /// Whether the file or schema is there. Only create() makes it.
    virtual bool exists() = 0;
    virtual void create() = 0;
    /// Whether anything, ours or not, goes by this name.
    virtual bool has_object(const std::string& name) = 0;
    virtual bool has_any_object() = 0;
    /// Of the warehouse, for the instants that it reads and writes.
    virtual void use_zone(const Zone& zone) = 0;

    /// Begins a transaction that holds the lock of this name. False if the lock was not to be had in time.
    virtual bool begin_write(const std::string& lock, Duration wait) = 0;
    virtual void begin_read() = 0;
    virtual void commit() = 0;
    virtual void rollback() noexcept = 0;

    /// Returns how many rows the last statement changed.
    virtual std::int64_t execute(const std::string& statements) = 0;
    virtual std::vector<TextRow> query(const TextQuery& query) = 0;
    /// In flat memory. `visit` may not use this link.
    virtual void stream(const std::string& select, const std::function<void(Record&)>& visit) = 0;
    /// `table` is SQL.
    virtual std::unique_ptr<RowWriter> writer(const std::string& table, std::vector<Field> fields, TableAge age) = 0;

    /// Drops those of our views that stand in the way of change_type(). Returns the statements that give them their
    /// grants back once they are made again.
    virtual std::vector<std::string> drop_views(std::span<const std::string> views) = 0;
    virtual void change_type(const std::string& table, const std::string& column, ColumnType from, ColumnType to) = 0;

    /// Outside a transaction: overwrites the space that removed rows of these tables have left.
    virtual void scrub(std::span<const std::string> tables, Duration wait) = 0;
    /// Locks that outlast transactions, and end with the process.
    virtual bool claim(const std::string& name) = 0;
    virtual bool is_claimed(const std::string& name) = 0;
};

enum class ObjectKind { Table, Column };

/// How a database spells what the standard leaves open. Parameters called `sql` are SQL; names are plain.
class Dialect {
public:
    virtual ~Dialect() = default;

    [[nodiscard]] virtual NameRules name_rules() const = 0;
    [[nodiscard]] virtual bool allows_parallel_loads() const = 0;
    /// A table or view of the warehouse.
    [[nodiscard]] virtual std::string table(const std::string& name) const = 0;

    [[nodiscard]] virtual std::string type_name(ColumnType type) const = 0;
    [[nodiscard]] virtual std::string json_type() const = 0;
    /// Whether `_gm_id` is to be the primary key, which is only worth it where that costs nothing.
    [[nodiscard]] virtual bool has_unique_ids() const = 0;
    /// Of a primary key that numbers its rows by itself.
    [[nodiscard]] virtual std::string serial_type() const = 0;
    /// Makes such a key go on from its highest number; empty if it does anyway.
    [[nodiscard]] virtual std::string resume_serial(const std::string& name, const std::string& column) const = 0;
    /// Whether values have to be rewritten for a column to go from one type to the other.
    [[nodiscard]] virtual bool differ(ColumnType from, ColumnType to) const = 0;

    /// A comment goes into the definition, or into a statement of its own; the other is empty.
    [[nodiscard]] virtual std::string inline_comment(const std::string& text) const = 0;
    [[nodiscard]] virtual std::string comment_on(ObjectKind kind, const std::string& sql,
                                                 const std::string& text) const = 0;
    /// Keeps whatever depends on the view. New columns may only follow the old ones.
    [[nodiscard]] virtual std::string replace_view(const std::string& name, const std::string& sql) const = 0;
    /// What follows `CREATE INDEX name ON table`, to find rows by `_gm_key` and `_gm_id`, or by the source's key.
    [[nodiscard]] virtual std::string row_index() const = 0;
    [[nodiscard]] virtual std::string key_index(std::span<const Field> key) const = 0;
    /// Of rows with the same `_gm_key` and `_gm_id`; empty where there can be none.
    [[nodiscard]] virtual std::string remove_doubles(const std::string& name) const = 0;
    [[nodiscard]] virtual std::string empty_table(const std::string& sql) const = 0;

    /// Of a canonical value; none if a column of this type cannot hold it.
    [[nodiscard]] virtual std::optional<std::string> literal(ColumnType type, const std::string& value,
                                                             const Zone& zone) const = 0;
    [[nodiscard]] virtual std::string boundary(WallTime time) const = 0;
    [[nodiscard]] virtual std::string day_of(const std::string& sql) const = 0;
    [[nodiscard]] virtual std::string day_after(const std::string& sql) const = 0;
    /// For a FROM clause: as `t`, the rows of a table whose `_gm_key` is one of these numbers. They have to be looked
    /// up by that index, whatever else is asked of them.
    [[nodiscard]] virtual std::string rows_by_key(const std::string& name, const std::string& comma_list) const = 0;
    /// JSON objects, of which NULL is the empty one: one less some members, and the union of two.
    [[nodiscard]] virtual std::string json_without(const std::string& sql,
                                                   std::span<const std::string> names) const = 0;
    [[nodiscard]] virtual std::string json_union(const std::string& sql, const std::string& other_sql) const = 0;
    /// An object that has the member `from` of another as `to`, or NULL.
    [[nodiscard]] virtual std::string json_renamed(const std::string& sql, const std::string& from,
                                                   const std::string& to) const = 0;
};

/// A warehouse's database, as the code that all of them share sees it.
struct Database {
    Link& link;
    const Dialect& dialect;
    Zone zone;

    /// As either a text column or a time column takes it.
    [[nodiscard]] std::string instant_text(Instant time) const {
        return format_time(zone.wall(time)) + format_offset(zone.offset_at(time));
    }
    /// Runs those that are not empty in one round trip.
    void execute_all(std::vector<std::string> statements) const;
};

/// Rolls back unless it was committed.
class Transaction {
public:
    /// Reads one snapshot.
    explicit Transaction(Link& link);
    /// Throws Fault::Locked.
    Transaction(Link& link, const std::string& lock, Duration wait);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    void commit();

private:
    Link& link_;
    bool open_ = true;
};

}  // namespace gmsync::sql
