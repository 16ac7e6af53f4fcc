#include "sources/sqlite/source.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include "db/errors.hpp"
#include "db/filter_sql.hpp"
#include "db/index_advice.hpp"
#include "db/quoting.hpp"
#include "db/stamp_sql.hpp"
#include "model/stamps.hpp"
#include "sources/sqlite/catalog.hpp"

namespace gmsync::sqlite {
namespace {

/// A column may hold stamps in every format at once, so they are compared here rather than in SQL.
class SqliteSnapshot final : public Snapshot {
public:
    SqliteSnapshot(const std::shared_ptr<Connection>& connection, const std::string& table) : transaction_{connection} {
        connection->execute("BEGIN");
        schema_ = describe_table(*connection, table);
        if (schema_.columns.empty()) throw table_absent();
    }

    [[nodiscard]] const Schema& schema() const override { return schema_; }
    [[nodiscard]] SourceClock clock() const override { return clock_; }

    void read(const ReadRequest& request, const BatchSink& sink) override {
        std::vector<std::string> names;
        for (const SourceColumn* column : request.columns) names.push_back(quote_name(column->name));
        for (const Since& since : request.recent) names.push_back(quote_name(since.column->name));
        Statement rows = select(join(names), clauses_of(request));
        const BatchSink checked_sink = [&](RowBatch&& batch) {
            transaction_.connection->require_not_overtaken();
            sink(std::move(batch));
        };
        BatchBuilder batches(request.columns.size(), request.limit, checked_sink);
        while (rows.step()) {
            if (!is_wanted(rows, request)) continue;
            int position = 0;
            for (const SourceColumn* column : request.columns)
                batches.add(rows.value(position++, column->type, scratch_));
            batches.end_row();
        }
        batches.finish();
    }

    std::vector<WallTime> stamps(const StampRequest& request) override {
        ChosenStamps chosen(request);
        Statement rows = select(quote_name(request.column->name));
        while (rows.step()) chosen.offer(stamp(rows, 0, *request.column, request.zone));
        return chosen.in_order();
    }

    TimeRange time_range(const SourceColumn* column, const Zone& zone) override {
        TimeRange range{.rows = schema_.estimated_rows};
        if (column == nullptr) return range;
        Statement rows = select(quote_name(column->name));
        while (rows.step()) add_stamp(range, stamp(rows, 0, *column, zone));
        return range;
    }

private:
    struct Transaction {
        std::shared_ptr<Connection> connection;
        ~Transaction() { connection->roll_back(); }
    };

    /// A text column may hold bytes, which are read as text too.
    [[nodiscard]] std::string clauses_of(const ReadRequest& request) const {
        const auto as_text = [](const SourceColumn& column) {
            return column.type.is_string() ? "CAST(" + quote_name(column.name) + " AS TEXT)" : quote_name(column.name);
        };
        const auto quoted = [](const SourceColumn& /*column*/, const std::string& value) { return quote_text(value); };
        const std::string filter = filter_condition(schema_, request.filter, {as_text, quoted});
        return (filter.empty() ? "" : " WHERE " + filter) +
               (request.first_rows > 0 ? fmt::format(" LIMIT {}", request.first_rows) : "");
    }

    Statement select(const std::string& values, const std::string& clauses = "") {
        return {*transaction_.connection,
                fmt::format("SELECT {} FROM {}{}", values, quote_name(schema_.table), clauses)};
    }

    std::optional<WallTime> stamp(const Statement& row, std::size_t place, const SourceColumn& column,
                                  const Zone& zone) {
        return read_stamp(row.value(static_cast<int>(place), column.type, scratch_), zone);
    }

    bool is_wanted(const Statement& row, const ReadRequest& request) {
        return is_picked(request, [&](std::size_t i) {
            return row.value(static_cast<int>(request.columns.size() + i), request.recent[i].column->type, scratch_);
        });
    }

    Transaction transaction_;
    SourceClock clock_{host_now()};
    Schema schema_;
    std::string scratch_;
};

class SqliteSource final : public Source {
public:
    SqliteSource(SqliteEndpoint endpoint, SqlTrace trace) : endpoint_(std::move(endpoint)), trace_(std::move(trace)) {}

    [[nodiscard]] std::string address() const override { return address_of(endpoint_); }
    SourceClock clock() override { return {host_now()}; }
    std::vector<std::string> tables() override { return list_relations(*connection(), "table"); }
    std::vector<std::string> views() override { return list_relations(*connection(), "view"); }

    std::vector<ForeignKey> foreign_keys(const std::string& table) override {
        std::vector<ForeignKey> keys;
        for (
            const TextRow& row : connection()->query(
                {R"(SELECT "from", "table", "to" FROM pragma_foreign_key_list(:1) GROUP BY id HAVING count(*) = 1 ORDER BY 1)",
                 {table},
                 3}))
            keys.push_back({row[0].value(), row[1].value(), row[2].value_or("")});
        return keys;
    }

    std::unique_ptr<Snapshot> open(const std::string& table) override {
        return std::make_unique<SqliteSnapshot>(connection(), table);
    }

    std::string server() override { return std::string("SQLite ") + sqlite3_libversion(); }

    std::vector<std::string> databases() override {
        return {connection()->query({"SELECT name FROM pragma_database_list", {}, 1}).at(0).at(0).value()};
    }

    std::vector<Schema> describe(std::span<const std::string> tables) override {
        std::vector<Schema> schemas;
        for (const std::string& table : tables) schemas.push_back(describe_table(*connection(), table));
        return schemas;
    }

    Message index_advice(const std::string& table, std::span<const std::string> columns) override {
        return index_description(quote_name(table), columns);
    }

    [[nodiscard]] std::string range_check(std::span<const TableColumn> columns) const override {
        std::vector<RangeSelect> selects;
        for (const auto& [table, column] : columns) {
            std::string time = quote_name(column.name);
            if (column.type.is_exact_number()) {
                time = fmt::format("datetime(iif({0} < {1}, {0}, {0} / 1000), 'unixepoch')", time,
                                   least_epoch_milliseconds);
            }
            selects.push_back({quote_text(table), quote_text(column.name), time, quote_name(table),
                               "date(" + time + ") > '1970-01-01'"});
        }
        return range_statement(selects);
    }

private:
    const std::shared_ptr<Connection>& connection() {
        if (!connection_ || connection_->is_overtaken()) connection_ = open_as_guest(endpoint_.path, trace_);
        return connection_;
    }

    SqliteEndpoint endpoint_;
    SqlTrace trace_;
    std::shared_ptr<Connection> connection_;
};

}  // namespace
}  // namespace gmsync::sqlite

namespace gmsync {

std::unique_ptr<Source> make_source(const SqliteEndpoint& endpoint, SqlTrace trace) {
    return std::make_unique<sqlite::SqliteSource>(endpoint, std::move(trace));
}

Overlap find_overlap(const SqliteEndpoint& source, const SqliteEndpoint& warehouse) {
    // A path that cannot be examined cannot be opened either, so nothing is written to it.
    std::error_code ignored;
    return std::filesystem::equivalent(source.path, warehouse.path, ignored) ? Overlap::SameDatabase : Overlap::None;
}

}  // namespace gmsync
