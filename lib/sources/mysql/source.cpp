#include "sources/mysql/source.hpp"

#include <fmt/core.h>
#include <mysqld_error.h>

#include <algorithm>

#include "db/errors.hpp"
#include "db/index_advice.hpp"
#include "db/mysql/catalog.hpp"
#include "db/mysql/version.hpp"
#include "messages/sources.hpp"
#include "model/stamps.hpp"
#include "model/text.hpp"
#include "sources/mysql/catalog.hpp"
#include "sources/mysql/replication.hpp"
#include "sources/mysql/selects.hpp"

namespace gmsync::mysql {
namespace {

constexpr std::string_view clock_query =
    "SELECT UTC_TIMESTAMP(6), TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @gm_zone))";

/// Reads the results of the probe's statements, and then that of clock_query.
SourceClock read_clock(std::span<const Result> results, const ReplicationProbe& probe) {
    const auto& row = results[probe.result_count()].at(0);
    const Instant now = parse_instant(row.at(0)).value();
    return {now, std::chrono::seconds(parse_number<int>(row.at(1)).value_or(0)), probe.read(results, now)};
}

class MysqlSnapshot final : public Snapshot {
public:
    MysqlSnapshot(Connection& connection, ReplicationProbe& probe, const std::string& table)
        : transaction_{connection} {
        // The empty read takes the table's metadata lock, so that the catalog stays true. InnoDB fixes the snapshot
        // only at the first real read, which comes last: a table that was swapped in meanwhile cannot look half empty.
        const std::vector<Result> results = connection.begin_reading(
            fmt::format("SELECT 1 FROM {0} LIMIT 0; {1}{2}; {3}; SELECT 1 FROM {0} LIMIT 1", quote_name(table),
                        probe.statements(), clock_query, catalog_queries({&table, 1})));
        clock_ = read_clock(std::span(results).subspan(1), probe);
        schema_ = read_catalog({&table, 1}, std::span(results).subspan(probe.result_count() + 2)).front();
        if (schema_.columns.empty()) {
            throw Error(Fault::Failed, msg::catalog_shows_no_columns());
        }
        virtual_columns_ = virtual_columns(table, std::span(results).last(4));
    }

    [[nodiscard]] const Schema& schema() const override { return schema_; }
    [[nodiscard]] SourceClock clock() const override { return clock_; }

    void read(const ReadRequest& request, const BatchSink& sink) override {
        BatchBuilder batches(request.columns.size(), request.limit, sink);
        std::string scratch;
        const SessionZone session = zone_for(request.columns);
        for (const std::string& select : select_rows(schema_, request, session)) {
            transaction_.connection.stream(select, session, [&](std::span<const Cell> row) {
                for (std::size_t i = 0; i < row.size(); ++i) {
                    batches.add(row[i] ? canonical(request.columns[i]->type, *row[i], scratch) : row[i]);
                }
                batches.end_row();
            });
        }
        batches.finish();
    }

    std::vector<WallTime> stamps(const StampRequest& request) override {
        ChosenStamps chosen(request);
        std::string scratch;
        const SessionZone session = zone_for({&request.column, 1});
        transaction_.connection.stream(
            select_stamps(schema_, request, session), session, [&](std::span<const Cell> row) {
                chosen.offer(read_stamp(canonical(request.column->type, row[0].value_or(""), scratch), request.zone));
            });
        return chosen.in_order();
    }

    TimeRange time_range(const SourceColumn* column, const Zone& zone) override {
        TimeRange range;
        std::string scratch;
        const auto stamp = [&](Cell cell) {
            return cell ? read_stamp(canonical(column->type, *cell, scratch), zone) : std::nullopt;
        };
        const SessionZone session = zone_for({&column, 1});
        transaction_.connection.stream(
            select_time_range(schema_, column, session), session, [&](std::span<const Cell> row) {
                range = {parse_number<std::int64_t>(*row[0]).value(), parse_number<std::int64_t>(*row[1]).value(),
                         stamp(row[2]), stamp(row[3])};
            });
        return range;
    }

private:
    struct Transaction {
        Connection& connection;
        ~Transaction() { connection.end_transaction(); }
    };

    /// A virtual column such as `DATE(ts)` is computed in the zone of the session that reads it.
    [[nodiscard]] SessionZone zone_for(std::span<const SourceColumn* const> columns) const {
        const bool any_is_virtual = std::ranges::any_of(columns, [&](const SourceColumn* column) {
            return column != nullptr && virtual_columns_.contains(column->name);
        });
        return any_is_virtual ? SessionZone::Server : SessionZone::Utc;
    }

    Transaction transaction_;
    SourceClock clock_;
    Schema schema_;
    std::set<std::string> virtual_columns_;
};

class MysqlSource final : public Source {
public:
    MysqlSource(const MysqlEndpoint& endpoint, SqlTrace trace)
        : connection_(endpoint, std::move(trace)), has_database_(!endpoint.database.empty()) {}

    [[nodiscard]] std::string address() const override { return connection_.address(); }
    SourceClock clock() override {
        if (!connection_.is_open()) probe_.forget();
        return read_clock(connection_.query(probe_.statements() + std::string(clock_query)), probe_);
    }

    [[nodiscard]] PositionOrder compare_position(const ReplicationState& now, const std::string& earlier) override {
        return probe_.compare(now, earlier);
    }

    std::optional<std::string> lag_grant() override { return probe_.lag_grant(); }

    std::vector<std::string> tables() override { return names_of_types({"BASE TABLE", "SYSTEM VERSIONED"}); }
    std::vector<std::string> views() override { return names_of_types({"VIEW"}); }

    std::vector<ForeignKey> foreign_keys(const std::string& table) override {
        const std::vector<Result> results = connection_.query(
            "SELECT MIN(column_name), MIN(referenced_table_name), MIN(referenced_column_name) FROM "
            "information_schema.key_column_usage "
            "WHERE table_schema = DATABASE() AND referenced_table_schema = DATABASE() AND table_name = " +
            quote_text(table) + " GROUP BY constraint_name HAVING COUNT(*) = 1 ORDER BY 1");
        std::vector<ForeignKey> keys;
        for (const auto& row : results.at(0)) keys.push_back({row.at(0), row.at(1), row.at(2)});
        return keys;
    }

    std::unique_ptr<Snapshot> open(const std::string& table) override {
        if (!connection_.is_open()) probe_.forget();
        try {
            return std::make_unique<MysqlSnapshot>(connection_, probe_, table);
        } catch (const Error& error) {
            // The server says this only to an account that could have read the table.
            if (error.fault() != Fault::Failed || connection_.last_error() != ER_NO_SUCH_TABLE) throw;
            throw table_absent();
        }
    }

    std::string server() override {
        return ServerVersion(connection_.query("SELECT VERSION()").at(0).at(0).at(0)).with_product();
    }

    std::vector<std::string> databases() override {
        std::vector<std::string> names;
        const std::vector<Result> results = connection_.query("SHOW DATABASES");
        for (const auto& row : results.at(0)) names.push_back(row.at(0));
        return names;
    }

    std::vector<Schema> describe(std::span<const std::string> tables) override {
        if (tables.empty()) return {};
        const std::vector<Result> results = connection_.query(
            catalog_queries(tables) + "; " + partitions_query({tables}, PartitionStyle::WithSubpartitions));
        std::vector<Schema> schemas = read_catalog(tables, results);
        add_partitions(schemas, results.back());
        return schemas;
    }

    Message index_advice(const std::string& table, std::span<const std::string> columns) override {
        return mysql_index_ddl(enclose(table, '`'), columns);
    }

    [[nodiscard]] std::string range_check(std::span<const TableColumn> columns) const override {
        return mysql::range_check(columns);
    }

private:
    std::vector<std::string> names_of_types(std::initializer_list<std::string_view> types) {
        if (!has_database_) throw Error(Fault::Usage, msg::mysql_source_names_no_database(address()));
        std::vector<std::string> names;
        const std::vector<Result> results = connection_.query("SHOW FULL TABLES");
        for (const auto& row : results.at(0)) {
            if (std::ranges::count(types, row.at(1)) > 0) names.push_back(row.at(0));
        }
        return names;
    }

    Connection connection_;
    ReplicationProbe probe_{connection_};
    bool has_database_;
};

}  // namespace
}  // namespace gmsync::mysql

namespace gmsync {

std::unique_ptr<Source> make_source(const MysqlEndpoint& endpoint, SqlTrace trace) {
    return std::make_unique<mysql::MysqlSource>(endpoint, std::move(trace));
}

}  // namespace gmsync
