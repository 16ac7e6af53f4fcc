#include "catalogs/hive/thrift_catalog.hpp"

#include <metastore_types.h>

#include "catalogs/hive/description.hpp"
#include "catalogs/hive/thrift_log.hpp"
#include "catalogs/hive/thrift_partitions.hpp"
#include "db/hive/thrift_client.hpp"
#include "db/hive/transport.hpp"
#include "messages/catalog_hive.hpp"
#include "model/batches.hpp"

namespace gmsync::hive {
namespace {

// get_table_objects_by_name declares UnknownDBException as its third exception.
constexpr std::int16_t no_such_database = 3;

/// Tells a refusal that is about one table from a failure of the metastore. One whose database is in latin1 fails at a
/// name with other characters, which anybody can put into a hint.
bool is_caused_by(const std::string& table, const Refusal& refusal) {
    return refusal.is_denial() || !has_only_ascii(table);
}

std::vector<CatalogColumn> columns_from(const std::vector<wire::Column>& sent) {
    std::vector<CatalogColumn> columns;
    columns.reserve(sent.size());
    for (const wire::Column& column : sent)
        columns.push_back({.name = column.name, .type = column.type, .comment = column.comment});
    return columns;
}

CatalogTable table_from(const wire::Table& table) {
    const wire::Storage& storage = table.storage;
    return description_of({.name = table.name,
                           .type = table.type,
                           .owner = table.owner,
                           .view_text = table.view_text,
                           .location = storage.location,
                           .input_format = storage.input_format,
                           .output_format = storage.output_format,
                           .serde = storage.serde.library,
                           .buckets = storage.buckets,
                           .bucket_columns = storage.bucket_columns,
                           .columns = columns_from(storage.columns),
                           .partition_keys = columns_from(table.partition_keys),
                           .parameters = table.parameters,
                           .serde_parameters = storage.serde.parameters});
}

class ThriftCatalog final : public Catalog {
public:
    explicit ThriftCatalog(const ServiceAddress& address) : address_(address), client_(address) {}

    std::string test_connection() override {
        // Other Thrift services answer getVersion too, so databases() is what proves a metastore. The version is that
        // of the interface: Hive 2.3 says 3.0.
        databases();
        try {
            return "Hive Metastore, interface " + excerpt_of(client_.call_for_text("getVersion", wire::NoArguments()));
        } catch (const Refusal&) {
            return "Hive Metastore";
        }
    }

    std::vector<std::string> databases() override {
        return user_databases(names_from("get_all_databases", wire::NoArguments()));
    }

    std::vector<ListedTable> tables(const std::string& database) override {
        wire::DatabaseQuery query;
        query.database = database;
        return listing_of(names_from("get_all_tables", query));
    }

    std::vector<CatalogTable> describe(const std::string& database, std::span<const std::string> tables) override {
        std::vector<CatalogTable> described;
        in_batches(tables, tables_in_call, [&](auto batch) {
            for (const wire::Table& table : visible_tables(database, batch)) described.push_back(table_from(table));
        });
        std::ranges::sort(described, {}, &CatalogTable::name);
        return described;
    }

    void partitions(const std::string& database, const std::string& table, const PartitionSink& sink) override {
        try {
            if (!read_partitions(client_, database, table, sink)) client_.get_table(database, table);
        } catch (const Refusal&) {
            if (!is_dropped(database, table)) throw;
            throw Error(Fault::Absent, msg::hive_table_gone(database, table));
        }
    }

    std::vector<std::string> dropped(const std::string& database, std::span<const std::string> tables) override {
        std::vector<std::string> gone;
        for (const std::string& table : tables) {
            if (is_dropped(database, table)) gone.push_back(table);
        }
        return gone;
    }

    std::unique_ptr<CatalogFeed> open_feed() override { return open_thrift_feed(address_); }

private:
    std::vector<std::string> names_from(const std::string& method, const WireStruct& arguments) {
        constexpr std::size_t most_names = 1'000'000;
        std::vector<std::string> names;
        client_.call_for_texts(method, arguments, [&](std::string name) {
            if (names.size() == most_names) throw client_.oversized_reply();
            names.push_back(std::move(name));
        });
        return names;
    }

    std::vector<wire::Table> fetch_tables(const std::string& database, std::span<const std::string> tables) {
        wire::TablesRequest request;
        request.query.database = database;
        request.query.tables.assign(tables.begin(), tables.end());
        request.query.capabilities = claimed_capabilities();
        wire::Tables reply;
        if (!client_.call_if_known("get_table_objects_by_name_req", request, reply)) {
            client_.call_for_structs("get_table_objects_by_name", request.query, [&](Protocol& protocol) {
                if (reply.tables.size() == tables.size()) throw client_.oversized_reply();
                reply.tables.emplace_back().read(&protocol);
            });
        }
        return std::move(reply.tables);
    }

    std::vector<wire::Table> visible_tables(const std::string& database, std::span<const std::string> tables) {
        try {
            return fetch_tables(database, tables);
        } catch (const Refusal& refusal) {
            if (refusal.number() == no_such_database) return {};
            if (std::ranges::none_of(tables, [&](const std::string& table) { return is_caused_by(table, refusal); }))
                throw;
        }
        // One such table fails its whole batch.
        std::vector<wire::Table> visible;
        for (const std::string& table : tables) {
            try {
                visible.push_back(client_.get_table(database, table));
            } catch (const Refusal& refusal) {
                if (refusal.number() != no_such_table && !is_caused_by(table, refusal)) throw;
            }
        }
        return visible;
    }

    /// A listing or a batch leaves a name out for any reason. Only the call for one table says which.
    bool is_dropped(const std::string& database, const std::string& table) {
        try {
            client_.get_table(database, table);
            return false;
        } catch (const Refusal& refusal) {
            if (refusal.number() == no_such_table) return !refusal.is_denial();
            if (!is_caused_by(table, refusal)) throw;
            return false;
        }
    }

    ServiceAddress address_;
    ThriftClient client_;
};

}  // namespace

std::unique_ptr<Catalog> make_thrift_catalog(const ServiceAddress& address) {
    return std::make_unique<ThriftCatalog>(address);
}

}  // namespace gmsync::hive
