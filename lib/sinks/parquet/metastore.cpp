#include "sinks/parquet/metastore.hpp"

#include "db/hive/thrift_client.hpp"
#include "messages/sinks.hpp"
#include "model/batches.hpp"
#include "model/text.hpp"
#include "sinks/parquet/ddl.hpp"

namespace gmsync::parquet {
namespace {

namespace wire = hive::wire;

constexpr const char* lake_parameter = "gmsync.lake";
constexpr const char* definition_parameter = "gmsync.definition";
/// The metastore would count the files once, and the engines would trust that figure for ever.
const std::map<std::string, std::string> without_statistics{{"DO_NOT_UPDATE_STATS", "true"}};

std::vector<wire::Column> wire_columns(std::span<const DatasetColumn> columns) {
    std::vector<wire::Column> all;
    for (const DatasetColumn& column : columns) {
        wire::Column& sent = all.emplace_back();
        sent.name = fold_case(column.name);
        sent.type = fold_case(declared_type(column.type, DdlDialect::Hive));
        sent.comment = hive_comment(column.comment);
    }
    return all;
}

wire::Storage storage_at(const std::string& location, const Dataset& dataset) {
    wire::Storage storage;
    storage.columns = wire_columns(dataset.stored_columns());
    storage.location = location;
    storage.input_format = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat";
    storage.output_format = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat";
    storage.serde.library = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe";
    storage.buckets = -1;
    return storage;
}

}  // namespace

Metastore::Metastore(const ServiceAddress& address, std::string lake, std::string location)
    : client_(std::make_unique<hive::ThriftClient>(address)),
      database_(address.path),
      owner_(address.user.empty() ? "gmsync" : address.user),
      lake_(std::move(lake)),
      location_(std::move(location)) {
    constexpr std::int16_t no_such_database = 1;
    try {
        wire::DatabaseQuery query;
        query.database = database_;
        client_->call_for_effect("get_database", query);
    } catch (const hive::Refusal& refusal) {
        if (refusal.number() != no_such_database) throw;
        wire::NewDatabase request;
        request.database.name = database_;
        client_->call_for_effect("create_database", request);
    }
}

Metastore::~Metastore() = default;

std::string Metastore::definition_of(const Dataset& dataset) const {
    return short_hash(declared_columns(dataset)) + short_hash(location_of(dataset, location_));
}

Metastore::Standing Metastore::standing_of(const Dataset& dataset) {
    try {
        wire::Table table = client_->get_table(database_, dataset.name);
        // Hive ignores letter case, so the name alone does not say which dataset the table is for.
        if (table.parameters[lake_parameter] != lake_ + "/" + dataset.name) return Standing::Foreign;
        return table.parameters[definition_parameter] == definition_of(dataset) ? Standing::Current
                                                                                : Standing::Outdated;
    } catch (const hive::Refusal& refusal) {
        if (refusal.number() != hive::no_such_table) throw;
        return Standing::Missing;
    }
}

void Metastore::create_table(const Dataset& dataset) {
    wire::NewTable request;
    wire::Table& table = request.table;
    table.name = dataset.name;
    table.database = database_;
    table.owner = owner_;
    table.type = "EXTERNAL_TABLE";
    table.storage = storage_at(location_of(dataset, location_), dataset);
    table.partition_keys = wire_columns(dataset.partitions());
    table.parameters = without_statistics;
    table.parameters.insert({{"EXTERNAL", "TRUE"},
                             {lake_parameter, lake_ + "/" + dataset.name},
                             {definition_parameter, definition_of(dataset)}});
    if (!dataset.comment.empty()) table.parameters["comment"] = dataset.comment;
    try {
        client_->call_for_effect("create_table", request);
    } catch (const hive::Refusal&) {
        // A metastore as it is installed keeps comments in latin1, and fails at any other character.
        table.parameters.erase("comment");
        for (wire::Column& column : table.storage.columns) column.comment.clear();
        client_->call_for_effect("create_table", request);
    }
}

std::set<std::string> Metastore::keep_partitions(const Dataset& dataset, const PartitionFolders& folders) {
    std::set<std::string> kept;
    if (dataset.partition_columns == 0) return kept;
    wire::PartitionNamesQuery query;
    query.database = database_;
    query.table = dataset.name;
    std::vector<std::string> emptied;
    client_->call_for_texts("get_partition_names", query, [&](const std::string& name) {
        const auto folder = folders.find(name);
        if (folder != folders.end() && folder->second) {
            kept.insert(name);
        } else {
            emptied.push_back(name);
        }
    });
    wire::PartitionRemoval removal;
    removal.database = database_;
    removal.table = dataset.name;
    for (const std::string& name : emptied) {
        removal.name = name;
        client_->call_for_effect("drop_partition_by_name", removal);
    }
    return kept;
}

void Metastore::add_partitions(const Dataset& dataset, std::span<const std::string> folders) {
    // A partition whose columns equal the table's, comments too, shares its record of them.
    const std::vector<wire::Column> columns = client_->get_table(database_, dataset.name).storage.columns;
    wire::NewPartitions request;
    for (const std::string& folder : folders) {
        wire::NewPartition& partition = request.partitions.emplace_back();
        for (const std::string& part : split(folder, '/')) partition.values.push_back(part.substr(part.find('=') + 1));
        partition.database = database_;
        partition.table = dataset.name;
        partition.storage = storage_at(location_of(dataset, location_) + "/" + folder, dataset);
        partition.storage.columns = columns;
        partition.parameters = without_statistics;
    }
    client_->call_for_effect("add_partitions", request);
}

void Metastore::drop_emptied_partitions(const Dataset& dataset, const PartitionFolders& folders) {
    const Standing standing = standing_of(dataset);
    if (standing == Standing::Current || standing == Standing::Outdated) keep_partitions(dataset, folders);
}

void Metastore::declare(const Dataset& dataset, const PartitionFolders& folders) {
    constexpr std::size_t partitions_in_call = 100;
    const Standing standing = standing_of(dataset);
    if (standing == Standing::Foreign)
        throw Error(Fault::Failed, msg::metastore_foreign_table(client_->address(), database_, dataset.name));
    // The metastore refuses many changes of type, and each partition has its own copy of the columns.
    if (standing == Standing::Outdated) {
        wire::TableRemoval removal;
        removal.database = database_;
        removal.table = dataset.name;
        client_->call_for_effect("drop_table", removal);
    }
    if (standing != Standing::Current) create_table(dataset);
    const std::set<std::string> known = keep_partitions(dataset, folders);
    std::vector<std::string> missing;
    for (const auto& [folder, has_rows] : folders) {
        if (has_rows && !known.contains(folder)) missing.push_back(folder);
    }
    in_batches<std::string>(missing, partitions_in_call, [&](auto some) { add_partitions(dataset, some); });
}

}  // namespace gmsync::parquet
