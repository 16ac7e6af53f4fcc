#include <fmt/core.h>
#include <mysqld_error.h>

#include <algorithm>
#include <set>

#include "catalogs/sql/descriptions.hpp"
#include "catalogs/sql/mysql_feed.hpp"
#include "catalogs/sql/products.hpp"
#include "db/mysql/access.hpp"
#include "db/mysql/catalog.hpp"
#include "db/mysql/version.hpp"
#include "messages/catalog_sql.hpp"
#include "model/batches.hpp"
#include "sources/mysql/catalog.hpp"

namespace gmsync::mysql {
namespace {

/// MariaDB makes a subquery of a list of 1,000 values, and then reads the definition of every table in the database.
constexpr std::size_t most_names_in_query = 500;

/// Names the cells of a row of tables_query().
struct TableRow {
    enum Field { Name, Comment, Rows, Bytes, IsView = 5, Engine, Collation, IsPartitioned, Type };
};

bool is_table_or_view(const std::vector<std::string>& row) {
    const std::string& type = row.at(TableRow::Type);
    return type == "BASE TABLE" || type == "SYSTEM VERSIONED" || type == "VIEW";
}

/// The URL's database is never the session's, so that the catalog can still connect once it has been dropped.
MysqlEndpoint without_database(MysqlEndpoint endpoint) {
    endpoint.database.clear();
    return endpoint;
}

class MysqlCatalog final : public Catalog {
public:
    explicit MysqlCatalog(const MysqlEndpoint& endpoint)
        : endpoint_(endpoint), connection_(without_database(endpoint), {}) {}

    std::string test_connection() override {
        if (!endpoint_.database.empty() && databases().empty())
            throw Error(Fault::Failed, msg::catalog_database_unseen(address_of(endpoint_)));
        return ServerVersion(ask("SELECT VERSION()").at(0).at(0)).with_product();
    }

    std::vector<std::string> databases() override {
        const std::vector<Result> results = connection_.query("SHOW DATABASES; SELECT @@lower_case_table_names");
        const bool ignores_case = results.at(1).at(0).at(0) != "0";
        const std::string& named = endpoint_.database;
        std::vector<std::string> names;
        for (const auto& row : results.at(0)) {
            const std::string& name = row.at(0);
            if (named.empty() ? !is_system_database(name) : name == named || (ignores_case && same_name(name, named)))
                names.push_back(name);
        }
        return names;
    }

    /// CREATE_TIME cannot serve as the stamp, as it stays the same through all the changes of one second.
    std::vector<ListedTable> tables(const std::string& database) override {
        const Selection all{.database = database};
        std::map<std::string, std::string> digests;
        const auto add_digests = [&](const std::string& query) {
            for (const auto& row : ask(query)) digests[row.at(0)] += join(std::span(row).subspan(1)) + "\n";
        };
        Result listing = ask(tables_query(all));
        std::erase_if(listing, std::not_fn(is_table_or_view));
        add_digests(columns_digest_query(all));
        add_digests(indexes_digest_query(all));
        if (has_views(listing)) add_digests(view_definitions_query(all));
        in_batches<std::string>(partitioned_among(listing), most_names_in_query, [&](auto names) {
            add_digests(partitions_digest_query({names, database}));
        });

        std::vector<ListedTable> listed;
        for (const auto& row : listing) {
            const std::string& name = row[TableRow::Name];
            const std::string own = row[TableRow::Comment] + "\n" + join(std::span(row).subspan(TableRow::Engine));
            listed.push_back({name, short_hash(digests[name]) + short_hash(own), statistics_in(row)});
        }
        return listed;
    }

    std::vector<CatalogTable> describe(const std::string& database, std::span<const std::string> tables) override {
        std::vector<CatalogTable> described;
        const std::vector<std::string> whole = seen_whole(probe(), database, tables);
        in_batches<std::string>(whole, most_names_in_query, [&](auto names) {
            std::ranges::move(read_tables(database, names), std::back_inserter(described));
        });
        keep_only(described, seen_whole(probe(), database, whole));
        return described;
    }

    /// The server allows a table 8,192 partitions, so one result holds them.
    void partitions(const std::string& database, const std::string& table, const PartitionSink& sink) override {
        std::vector<CatalogPartition> found;
        for (const auto& row :
             ask(partitions_query({std::span(&table, 1), database}, PartitionStyle::WithSubpartitions))) {
            if (row.at(0) == table) found.push_back({row.at(1), row.at(2), "", statistics_of(row.at(3), row.at(4))});
        }
        give_in_pages(table, found, sink);
    }

    std::vector<std::string> dropped(const std::string& database, std::span<const std::string> tables) override {
        std::vector<std::string> listed;
        try {
            for (const auto& row : ask("SHOW TABLES FROM " + quote_name(database))) listed.push_back(row.at(0));
        } catch (const Error& error) {
            if (error.fault() != Fault::Failed) throw;
            if (connection_.last_error() == ER_BAD_DB_ERROR) return {tables.begin(), tables.end()};
            if (connection_.last_error() == ER_DBACCESS_DENIED_ERROR) return {};
            throw;
        }
        // The listing alone proves nothing, even to root: it takes no lock, and can fall between the renames of an
        // ALTER.
        std::vector<std::string> gone = unlisted(tables, listed);
        std::erase_if(gone, [&](const std::string& table) { return !is_dropped(probe(), database, table); });
        return gone;
    }

    std::unique_ptr<CatalogFeed> open_feed() override { return open_ddl_feed(endpoint_); }

private:
    Result ask(const std::string& statement) { return std::move(connection_.query(statement).at(0)); }

    Probe probe() {
        return [this](const std::string& statement) {
            try {
                return ask(statement).empty() ? Reply::NoRows : Reply::Rows;
            } catch (const Error& error) {
                if (error.fault() != Fault::Failed || !connection_.is_open()) throw;
                const unsigned code = connection_.last_error();
                if (code == ER_USER_LIMIT_REACHED) throw;
                return code == ER_NO_SUCH_TABLE || code == ER_BAD_DB_ERROR ? Reply::Absent : Reply::Refused;
            }
        };
    }

    static bool has_views(const Result& listing) {
        return std::ranges::any_of(listing, [](const auto& row) { return row[TableRow::IsView] == "1"; });
    }

    static std::vector<std::string> partitioned_among(const Result& listing) {
        std::vector<std::string> names;
        for (const auto& row : listing) {
            if (row[TableRow::IsPartitioned] == "1") names.push_back(row[TableRow::Name]);
        }
        return names;
    }

    static Statistics statistics_in(const std::vector<std::string>& row) {
        return row[TableRow::IsView] == "1" ? Statistics() : statistics_of(row[TableRow::Rows], row[TableRow::Bytes]);
    }

    /// Maps the first cell of each row to the last.
    std::map<std::string, std::string> by_table(const std::string& query) {
        std::map<std::string, std::string> values;
        for (const auto& row : ask(query)) values[row.front()] = row.back();
        return values;
    }

    std::vector<CatalogTable> read_tables(const std::string& database, std::span<const std::string> names) {
        const Selection selection{names, database};
        // The tables themselves are asked for last, so that one that is dropped meanwhile is left out, and does not
        // seem to have lost its indexes.
        std::vector<Result> results = connection_.query(fmt::format(
            "{}; {}; {}", columns_query(selection), index_columns_query(selection), tables_query(selection)));
        std::rotate(results.begin(), results.end() - 1, results.end());
        const Result& listing = results.front();
        const std::vector<std::string> partitioned = partitioned_among(listing);
        std::map<std::string, std::string> definitions;
        std::map<std::string, std::string> partitionings;
        if (has_views(listing)) definitions = by_table(view_definitions_query(selection));
        if (!partitioned.empty()) partitionings = by_table(partitions_digest_query({partitioned, database}));

        std::map<std::string_view, const std::vector<std::string>*> rows;
        for (const auto& row : listing) {
            // A table that the server could not open has no engine, and the error as its comment.
            const bool was_opened = row[TableRow::IsView] == "1" || !row[TableRow::Engine].empty();
            if (was_opened && is_table_or_view(row)) rows[row[TableRow::Name]] = &row;
        }
        std::vector<CatalogTable> described;
        for (const Schema& schema : read_catalog(names, results)) {
            if (schema.columns.empty() || !rows.contains(schema.table)) continue;
            const std::vector<std::string>& row = *rows[schema.table];
            CatalogTable& table = described.emplace_back(catalog_table(schema));
            table.statistics = statistics_in(row);
            table.is_partitioned = partitionings.contains(table.name);
            set_property(table, "engine", row[TableRow::Engine]);
            set_property(table, "collation", row[TableRow::Collation]);
            if (schema.is_view) set_property(table, "definition", definitions[table.name]);
            if (table.is_partitioned) set_property(table, "partitioned_by", partitionings[table.name]);
        }
        return described;
    }

    MysqlEndpoint endpoint_;
    Connection connection_;
};

}  // namespace
}  // namespace gmsync::mysql

namespace gmsync {

std::unique_ptr<Catalog> catalog_at(const MysqlEndpoint& endpoint) {
    return std::make_unique<mysql::MysqlCatalog>(endpoint);
}

}  // namespace gmsync
