#include <algorithm>

#include "catalogs/sql/descriptions.hpp"
#include "catalogs/sql/odbc_description.hpp"
#include "catalogs/sql/products.hpp"
#include "messages/catalog_sql.hpp"
#include "sources/odbc/catalog.hpp"
#include "sources/odbc/session.hpp"

namespace gmsync::odbc {
namespace {

class OdbcCatalog final : public Catalog {
public:
    OdbcCatalog(const OdbcEndpoint& endpoint, std::string product)
        : session_(endpoint, {}, std::move(product)), only_schema_(endpoint.schema) {}

    std::string test_connection() override {
        if (!only_schema_.empty() && std::ranges::count(session_.connected().schemas(), only_schema_) == 0 &&
            tables(only_schema_).empty())
            throw Error(Fault::Failed, msg::catalog_schema_unseen(session_.connection().address(), only_schema_));
        return session_.server();
    }

    std::vector<std::string> databases() override {
        if (!only_schema_.empty()) return {only_schema_};
        return session_.connected().schemas();
    }

    /// ODBC knows nothing that moves with a table's definition, so there are no stamps.
    std::vector<ListedTable> tables(const std::string& database) override {
        Dialect& dialect = turned_to(database);
        const std::vector<std::string> base_tables = list_tables(session_.connection(), dialect);
        std::vector<ListedTable> listed;
        for (const std::string& name : base_tables) listed.push_back({name});
        // Oracle lists a materialized view as its table too.
        for (const std::string& name : unlisted(list_views(session_.connection(), dialect), base_tables))
            listed.push_back({name});
        return listed;
    }

    std::vector<CatalogTable> describe(const std::string& database, std::span<const std::string> tables) override {
        Dialect& dialect = turned_to(database);
        const std::vector<std::string> whole = dialect.seen_whole(tables);
        std::vector<CatalogTable> described = catalog_tables(session_.connection(), dialect, whole);
        keep_only(described, dialect.seen_whole(whole));
        return described;
    }

    void partitions(const std::string& database, const std::string& table, const PartitionSink& sink) override {
        give_in_pages(table, catalog_partitions(session_.connection(), turned_to(database), table), sink);
    }

    std::vector<std::string> dropped(const std::string& database, std::span<const std::string> tables) override {
        std::vector<std::string> gone = unlisted(tables, names_of(this->tables(database)));
        Dialect& dialect = turned_to(database);
        std::erase_if(gone, [&](const std::string& table) { return !dialect.is_dropped(table); });
        return gone;
    }

private:
    Dialect& turned_to(const std::string& database) {
        Dialect& dialect = session_.connected();
        dialect.turn_to(database);
        return dialect;
    }

    Session session_;
    std::string only_schema_;
};

}  // namespace
}  // namespace gmsync::odbc

namespace gmsync {

std::unique_ptr<Catalog> catalog_at(const OdbcEndpoint& endpoint, std::string product) {
    return std::make_unique<odbc::OdbcCatalog>(endpoint, std::move(product));
}

}  // namespace gmsync
