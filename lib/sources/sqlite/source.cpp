#include "sources/sqlite/source.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <set>

#include "db/quoting.hpp"
#include "sources/sqlite/catalog.hpp"

namespace gmsync::sqlite {
namespace {

/// A column may hold stamps in every format at once, so they are compared here rather than in SQL.
class SqliteSnapshot final : public Snapshot {
public:
    SqliteSnapshot(Connection& connection, const std::string& table) : transaction_{connection} {
        connection.execute("BEGIN");
        schema_ = describe_table(connection, table);
        if (schema_.columns.empty()) throw Error(Fault::Absent, "the source no longer has it");
    }

    [[nodiscard]] const Schema& schema() const override { return schema_; }
    [[nodiscard]] SourceClock clock() const override { return clock_; }

    void read(const ReadRequest& request, const BatchSink& sink) override {
        std::vector<std::string> names;
        for (const SourceColumn* column : request.columns) names.push_back(quote_name(column->name));
        for (const Since& since : request.recent) names.push_back(quote_name(since.column->name));
        Statement rows = select(join(names));
        BatchBuilder batches(request.columns.size(), request.limit, sink);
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
        const bool newest = request.order == StampRequest::Order::NewestFirst;
        std::multiset<WallTime> best;
        Statement rows = select(quote_name(request.column->name));
        while (rows.step()) {
            const auto stamp = read_stamp(rows.value(0, request.column->type, scratch_), request.zone);
            if (stamp && *stamp <= request.before) best.insert(*stamp);
            if (best.size() > request.limit) best.erase(newest ? best.begin() : std::prev(best.end()));
        }
        return newest ? std::vector(best.rbegin(), best.rend()) : std::vector(best.begin(), best.end());
    }

    TimeRange time_range(const SourceColumn* column, const Zone& zone) override {
        TimeRange range{.rows = schema_.estimated_rows};
        if (column == nullptr) return range;
        Statement rows = select(quote_name(column->name));
        while (rows.step()) {
            const auto stamp = read_stamp(rows.value(0, column->type, scratch_), zone);
            if (!stamp) continue;
            ++range.dated_rows;
            range.oldest = std::min(*stamp, range.oldest.value_or(*stamp));
            range.newest = std::max(stamp, range.newest);
        }
        return range;
    }

private:
    struct Transaction {
        Connection& connection;
        ~Transaction() { sqlite3_exec(connection.handle(), "ROLLBACK", nullptr, nullptr, nullptr); }
    };

    Statement select(const std::string& values) {
        return {transaction_.connection, fmt::format("SELECT {} FROM {}", values, quote_name(schema_.table))};
    }

    bool is_wanted(const Statement& row, const ReadRequest& request) {
        int position = static_cast<int>(request.columns.size());
        for (const Since& since : request.recent) {
            const auto stamp = read_stamp(row.value(position++, since.column->type, scratch_), request.zone);
            const WallTime bound = since.column->type.kind == ValueKind::Date ? start_of_day(since.time) : since.time;
            if (stamp ? *stamp >= bound : &since == request.recent.data()) return true;
        }
        return request.recent.empty();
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
    std::vector<std::string> tables() override { return list_tables(connection()); }

    std::unique_ptr<Snapshot> open(const std::string& table) override {
        return std::make_unique<SqliteSnapshot>(connection(), table);
    }

    std::string server() override { return std::string("SQLite ") + sqlite3_libversion(); }

    std::vector<std::string> databases() override {
        return {connection().query({"SELECT name FROM pragma_database_list", {}, 1}).at(0).at(0).value()};
    }

    std::vector<Schema> describe(std::span<const std::string> tables) override {
        std::vector<Schema> schemas;
        for (const std::string& table : tables) schemas.push_back(describe_table(connection(), table));
        return schemas;
    }

    [[nodiscard]] std::string range_check(std::span<const TableColumn> columns) const override {
        std::vector<std::string> selects;
        for (const auto& [table, column] : columns) {
            std::string time = quote_name(column.name);
            if (column.type.is_exact_number()) {
                time = fmt::format("datetime(iif({0} < {1}, {0}, {0} / 1000), 'unixepoch')", time,
                                   least_epoch_milliseconds);
            }
            selects.push_back(
                fmt::format("SELECT {0} AS table_name, MIN({1}) AS min_time, MAX({1}) AS max_time, {2} AS incr_field\n"
                            "FROM {3} WHERE date({1}) > '1970-01-01'",
                            quote_text(table), time, quote_text(column.name), quote_name(table)));
        }
        return join(selects, "\nUNION ALL\n") + ";\n";
    }

private:
    Connection& connection() {
        if (!connection_) connection_.emplace(endpoint_.path, Access::ReadOnly, trace_);
        return *connection_;
    }

    SqliteEndpoint endpoint_;
    SqlTrace trace_;
    std::optional<Connection> connection_;
};

}  // namespace
}  // namespace gmsync::sqlite

namespace gmsync {

std::unique_ptr<Source> make_source(const SqliteEndpoint& endpoint, SqlTrace trace) {
    return std::make_unique<sqlite::SqliteSource>(endpoint, std::move(trace));
}

}  // namespace gmsync
