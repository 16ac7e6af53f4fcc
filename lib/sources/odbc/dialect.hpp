#pragma once

#include "db/index_advice.hpp"
#include "db/odbc/connection.hpp"
#include "model/read_request.hpp"
#include "model/table_state.hpp"

namespace gmsync::odbc {

/// A term selects a column in such a way that its whole value arrives.
struct Term {
    std::string expression;
    Reading reading;
};

struct Select {
    const Schema* schema;
    std::vector<const SourceColumn*> columns;
    std::string condition;
    std::vector<std::string> order;  ///< SQL, in which the table is `t`
    std::size_t limit = 0;           ///< 0 for none
    std::optional<Page> page;        ///< in place of the order and the limit
};

/// These queries supply what ODBC's catalog functions leave out or get wrong. Each row begins with its table's name.
struct FactQueries {
    std::string tables;   ///< comment, rows, bytes, 1 if it has snapshots
    std::string columns;  ///< name, declared type, comment, charset, collation, 1 if it updates itself, 1 if readable
    std::string indexes;  ///< name, 1 if no two rows can share its values, 1 if it holds whole values in their order
    std::string partitions;  ///< name, rule, rows
};

/// These describe many tables at once, without ODBC's catalog functions. Each row begins with its table's name.
struct DescriptionQueries {
    std::string tables;         ///< comment, rows, bytes
    std::string columns;        ///< in their order: as in FactQueries, and then YES if it takes NULL
    std::string index_columns;  ///< the index's name or PRIMARY, 0 if it is unique, the column's place from 1, its name
    std::string partitions;     ///< name, rule, rows
};

/// A dialect holds what differs from one product to the next. This base class asks only what ODBC promises of every
/// driver, so it trusts neither snapshots nor unique indexes.
class Dialect {
public:
    explicit Dialect(Connection& connection);
    virtual ~Dialect() = default;

    /// Prepares a new connection, and finds where the tables are. `schema` is the one that the user named, if any.
    virtual void enter(const std::string& schema);
    [[nodiscard]] const Subject& scope() const { return scope_; }
    /// Throws Fault::Usage if the connection string leaves open which tables are meant.
    virtual void require_scope();
    virtual SourceClock clock();
    /// Starts a read of one table, which Connection::end_transaction() ends. Throws Fault::Absent.
    virtual void begin(const std::string& table);

    /// Lists the tables whose rows another table shows too, so that they are not archived twice.
    virtual std::vector<std::string> partition_tables() { return {}; }
    [[nodiscard]] virtual std::optional<FactQueries> facts(std::span<const std::string> tables) const;
    /// Corrects the type that the driver reported, by the declared one.
    virtual void retype(SourceColumn& /*column*/) const {}
    [[nodiscard]] virtual bool enforces_primary_keys() const { return false; }
    /// A column serves for paging if its key_literal() compares with it just as it sorts.
    [[nodiscard]] virtual bool can_page_by(const SourceColumn& /*column*/) const { return false; }

    /// Lists the schemas, or what stands for them, without the product's own.
    virtual std::vector<std::string> schemas();
    /// Makes one of those the scope, for describing its tables.
    virtual void turn_to(const std::string& schema);
    [[nodiscard]] virtual std::optional<DescriptionQueries> description_queries(
        std::span<const std::string> tables) const;
    /// Leaves out the tables of which the product may hide some columns from this account.
    virtual std::vector<std::string> seen_whole(std::span<const std::string> tables);
    /// Tells whether a table that is not listed certainly does not exist.
    virtual bool is_dropped(const std::string& table);

    [[nodiscard]] std::string name(std::string_view identifier) const;
    [[nodiscard]] std::string table_name(std::string_view table) const;
    [[nodiscard]] virtual Message index_advice(const std::string& table, std::span<const std::string> columns) const {
        return index_description(table_name(table), columns);
    }
    [[nodiscard]] virtual std::string text_literal(std::string_view text) const;
    [[nodiscard]] virtual std::string key_literal(const SourceColumn& column, const std::string& value) const;
    /// Spells a time as a literal. For an instant, `time` is in UTC.
    [[nodiscard]] virtual std::string time_literal(ValueKind kind, WallTime time) const;
    /// The first condition picks a dated column's real dates. The second picks the rest, in a way that an index can
    /// serve.
    [[nodiscard]] virtual std::string is_real_date(const std::string& column) const { return column + " IS NOT NULL"; }
    [[nodiscard]] virtual std::string is_no_date(const std::string& column) const { return column + " IS NULL"; }
    /// Makes a term of `expression`, which has the column's type.
    [[nodiscard]] virtual Term term(const SourceColumn& column, const std::string& expression) const;

    /// Hands on all the rows as the driver spells them, a few at a time. They may have more columns than were asked
    /// for.
    virtual void stream(const Select& select, const RowsVisitor& visit);
    /// Runs a query that has to give exactly one row.
    RowBatch single_row(std::span<const Term> terms, const std::string& table, const std::string& condition);

protected:
    /// Spells a select without its limit, which every product spells in its own way.
    [[nodiscard]] std::string sql_of(const Select& select, std::string_view hint = "") const;
    [[nodiscard]] std::string sql_with_limit(const Select& select, std::string_view hint = "") const;
    [[nodiscard]] std::vector<Reading> readings_of(const Select& select) const;
    [[nodiscard]] std::string text_list(std::span<const std::string> texts) const;
    /// Reads the clock by a query that gives the time in UTC, and the offset in seconds.
    SourceClock clock_from(const std::string& query);
    /// Throws Fault::Usage unless text reaches the server and comes back unchanged.
    void require_exact_text(Reading reading, const Message& advice);

    Connection& connection_;
    Subject scope_;

private:
    std::vector<std::string> listed_schemas();

    std::string quote_;
};

/// Chooses the dialect for the product that the driver names.
std::unique_ptr<Dialect> dialect_for(std::string_view product, Connection& connection);

}  // namespace gmsync::odbc
