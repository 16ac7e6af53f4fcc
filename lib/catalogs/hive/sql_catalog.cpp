#include "catalogs/hive/sql_catalog.hpp"

#include <mysqld_error.h>

#include <set>

#include "catalogs/hive/description.hpp"
#include "catalogs/hive/sql_log.hpp"
#include "db/mysql/connection.hpp"
#include "messages/catalog_hive.hpp"
#include "model/batches.hpp"

namespace gmsync::hive {
namespace {

std::string quoted_list(std::span<const std::string> texts) {
    std::vector<std::string> quoted;
    for (const std::string& text : texts) quoted.push_back(mysql::quote_text(text));
    return join(quoted);
}

/// The metastore keeps names in lower case, and mostly in latin1, which MySQL refuses to compare with other
/// characters. Converting the column costs its index, so that is done only where it is needed.
std::string name_among(const std::string& column, std::span<const std::string> names) {
    std::vector<std::string> folded;
    for (const std::string& name : names) folded.push_back(fold_case(name));
    const std::string list = quoted_list(folded);
    if (has_only_ascii(list)) return fmt::format("{} IN ({})", column, list);
    return fmt::format("CONVERT({} USING utf8mb4) COLLATE utf8mb4_bin IN ({})", column, list);
}

std::vector<std::string> first_column(const mysql::Result& rows) {
    std::vector<std::string> cells;
    for (const auto& row : rows) cells.push_back(row.at(0));
    return cells;
}

/// Ends the transaction in which several statements saw one state of the metastore.
struct SnapshotGuard {
    mysql::Connection& connection;
    ~SnapshotGuard() { connection.end_transaction(); }
};

class SqlCatalog final : public Catalog {
public:
    explicit SqlCatalog(const MysqlEndpoint& endpoint) : endpoint_(endpoint), connection_(endpoint, {}) {}

    std::string test_connection() override {
        databases();
        const std::vector<std::string> versions = first_column(select("SELECT SCHEMA_VERSION FROM `VERSION`"));
        return versions.empty() ? "Hive Metastore" : "Hive Metastore, schema " + versions.front();
    }

    std::vector<std::string> databases() override {
        return user_databases(first_column(select("SELECT d.NAME FROM DBS d WHERE " + in_default_catalog())));
    }

    std::vector<ListedTable> tables(const std::string& database) override {
        return listing_of(first_column(select("SELECT t.TBL_NAME FROM TBLS t WHERE " + in_database(database))));
    }

    std::vector<CatalogTable> describe(const std::string& database, std::span<const std::string> tables) override {
        std::vector<CatalogTable> described;
        in_batches(tables, tables_in_call, [&](auto batch) {
            for (auto& [id, stored] : fetch_tables(among_tables(database, batch)))
                described.push_back(description_of(std::move(stored)));
        });
        std::ranges::sort(described, {}, &CatalogTable::name);
        return described;
    }

    void partitions(const std::string& database, const std::string& table, const PartitionSink& sink) override {
        const std::string find_table = "SELECT t.TBL_ID FROM TBLS t WHERE " + among_tables(database, {&table, 1});
        // Without one snapshot, a partition that is dropped and added again between two pages would come twice.
        const SnapshotGuard guard{connection_};
        const std::vector<std::string> ids = first_column(connection_.begin_reading(find_table).at(0));
        if (ids.empty()) throw Error(Fault::Absent, msg::hive_table_gone(database, table));
        for (std::int64_t last_id = -1;;) {
            const std::vector<CatalogPartition> page = fetch_page(id_in(ids.front()), last_id);
            if (!page.empty()) sink(page);
            if (page.size() < most_partitions_in_page) return;
        }
    }

    /// MySQL grants whole tables, so an account that can read TBLS at all sees every row of it.
    std::vector<std::string> dropped(const std::string& database, std::span<const std::string> tables) override {
        if (tables.empty()) return {};
        const auto names =
            first_column(select("SELECT t.TBL_NAME FROM TBLS t WHERE " + among_tables(database, tables)));
        std::set<std::string> present;
        for (const std::string& name : names) present.insert(fold_case(name));
        std::vector<std::string> gone(tables.begin(), tables.end());
        std::erase_if(gone, [&](const std::string& table) { return present.contains(fold_case(table)); });
        return gone;
    }

    std::unique_ptr<CatalogFeed> open_feed() override { return open_sql_feed(endpoint_); }

private:
    mysql::Result select(const std::string& statement) { return std::move(connection_.query(statement).at(0)); }

    [[nodiscard]] std::int64_t id_in(const std::string& cell) const {
        if (const auto id = parse_number<std::int64_t>(cell)) return *id;
        throw Error(Fault::Failed, msg::hive_reply_malformed(connection_.address()));
    }

    /// Since Hive 3 a metastore has several catalogs, which may repeat a database's name. Thrift shows the one `hive`.
    std::string in_default_catalog() {
        try {
            if (!has_catalogs_) has_catalogs_ = !select("SHOW COLUMNS FROM DBS LIKE 'CTLG\\_NAME'").empty();
        } catch (const Error&) {
            if (connection_.last_error() != ER_NO_SUCH_TABLE) throw;
            throw Error(Fault::Usage,
                        msg::hive_not_metastore_database(connection_.address(), connection_.last_error_text()));
        }
        return *has_catalogs_ ? "d.CTLG_NAME = 'hive'" : "TRUE";
    }

    std::string in_database(const std::string& database) {
        return fmt::format("t.DB_ID IN (SELECT d.DB_ID FROM DBS d WHERE {} AND {})", in_default_catalog(),
                           name_among("d.NAME", {&database, 1}));
    }

    std::string among_tables(const std::string& database, std::span<const std::string> tables) {
        return in_database(database) + " AND " + name_among("t.TBL_NAME", tables);
    }

    /// Returns the tables by their ids, with which each row of each statement begins.
    std::map<std::string, StoredTable> fetch_tables(const std::string& condition) {
        const std::string statements = fmt::format(
            "SELECT t.TBL_ID, t.TBL_NAME, t.TBL_TYPE, t.OWNER, t.VIEW_ORIGINAL_TEXT, s.LOCATION, s.INPUT_FORMAT, "
            "s.OUTPUT_FORMAT, e.SLIB, s.NUM_BUCKETS FROM TBLS t LEFT JOIN SDS s ON s.SD_ID = t.SD_ID "
            "LEFT JOIN SERDES e ON e.SERDE_ID = s.SERDE_ID WHERE {0}; "
            "SELECT t.TBL_ID, c.COLUMN_NAME, c.TYPE_NAME, c.COMMENT FROM TBLS t JOIN SDS s ON s.SD_ID = t.SD_ID "
            "JOIN COLUMNS_V2 c ON c.CD_ID = s.CD_ID WHERE {0} ORDER BY c.INTEGER_IDX; "
            "SELECT t.TBL_ID, k.PKEY_NAME, k.PKEY_TYPE, k.PKEY_COMMENT FROM TBLS t "
            "JOIN PARTITION_KEYS k ON k.TBL_ID = t.TBL_ID WHERE {0} ORDER BY k.INTEGER_IDX; "
            "SELECT t.TBL_ID, b.BUCKET_COL_NAME FROM TBLS t "
            "JOIN BUCKETING_COLS b ON b.SD_ID = t.SD_ID WHERE {0} ORDER BY b.INTEGER_IDX; "
            "SELECT t.TBL_ID, p.PARAM_KEY, p.PARAM_VALUE FROM TBLS t "
            "JOIN TABLE_PARAMS p ON p.TBL_ID = t.TBL_ID WHERE {0} AND p.PARAM_KEY IN ({1}); "
            "SELECT t.TBL_ID, p.PARAM_KEY, p.PARAM_VALUE FROM TBLS t JOIN SDS s ON s.SD_ID = t.SD_ID "
            "JOIN SERDE_PARAMS p ON p.SERDE_ID = s.SERDE_ID WHERE {0} AND p.PARAM_KEY IN ({2})",
            condition, quoted_list(table_parameter_names()), quoted_list(serde_parameter_names()));
        const SnapshotGuard guard{connection_};
        const std::vector<mysql::Result> results = connection_.begin_reading(statements);

        std::map<std::string, StoredTable> tables;
        for (const auto& row : results.at(0)) {
            tables[row.at(0)] = {.name = row.at(1),
                                 .type = row.at(2),
                                 .owner = row.at(3),
                                 .view_text = row.at(4),
                                 .location = row.at(5),
                                 .input_format = row.at(6),
                                 .output_format = row.at(7),
                                 .serde = row.at(8),
                                 .buckets = parse_number<std::int32_t>(row.at(9)).value_or(0)};
        }
        const auto table_of = [&](const std::vector<std::string>& row) -> StoredTable& {
            const auto found = tables.find(row.at(0));
            if (found == tables.end()) throw Error(Fault::Transient, msg::hive_reply_malformed(connection_.address()));
            return found->second;
        };
        const auto column_of = [](const std::vector<std::string>& row) {
            return CatalogColumn{.name = row.at(1), .type = row.at(2), .comment = row.at(3)};
        };
        for (const auto& row : results.at(1)) table_of(row).columns.push_back(column_of(row));
        for (const auto& row : results.at(2)) table_of(row).partition_keys.push_back(column_of(row));
        for (const auto& row : results.at(3)) table_of(row).bucket_columns.push_back(row.at(1));
        for (const auto& row : results.at(4)) table_of(row).parameters[row.at(1)] = row.at(2);
        for (const auto& row : results.at(5)) table_of(row).serde_parameters[row.at(1)] = row.at(2);
        return tables;
    }

    /// Pages go by id, which the index on TBL_ID holds in order. By name, each page would sort all the partitions.
    std::vector<CatalogPartition> fetch_page(std::int64_t table_id, std::int64_t& last_id) {
        const std::string page_ids = fmt::format(
            "(SELECT PART_ID FROM `PARTITIONS` WHERE TBL_ID = {} AND PART_ID > {} ORDER BY PART_ID LIMIT {})", table_id,
            last_id, most_partitions_in_page);
        const std::vector<mysql::Result> results = connection_.query(fmt::format(
            "SELECT i.PART_ID, p.PART_NAME, s.LOCATION FROM {0} i JOIN `PARTITIONS` p ON p.PART_ID = i.PART_ID "
            "LEFT JOIN SDS s ON s.SD_ID = p.SD_ID ORDER BY i.PART_ID; "
            "SELECT i.PART_ID, p.PARAM_KEY, p.PARAM_VALUE FROM {0} i "
            "JOIN PARTITION_PARAMS p ON p.PART_ID = i.PART_ID WHERE p.PARAM_KEY IN ({1})",
            page_ids, quoted_list(statistics_parameter_names())));
        std::map<std::string, Parameters> parameters;
        for (const auto& row : results.at(1)) parameters[row.at(0)][row.at(1)] = row.at(2);
        std::vector<CatalogPartition> page;
        for (const auto& row : results.at(0)) {
            page.push_back(partition_of(row.at(1), row.at(2), parameters[row.at(0)]));
            last_id = id_in(row.at(0));
        }
        return page;
    }

    MysqlEndpoint endpoint_;
    mysql::Connection connection_;
    std::optional<bool> has_catalogs_;
};

}  // namespace

std::unique_ptr<Catalog> make_sql_catalog(const MysqlEndpoint& endpoint) {
    return std::make_unique<SqlCatalog>(endpoint);
}

}  // namespace gmsync::hive
