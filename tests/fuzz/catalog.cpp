// These read what other systems say of their tables.
#include "catalogs/elasticsearch/description.hpp"
#include "catalogs/kafka/schema_columns.hpp"
#include "catalogs/s3/file_columns.hpp"
#include "catalogs/s3/layout.hpp"
#include "db/gzip.hpp"
#include "fuzz.hpp"
#include "model/catalog_entry.hpp"
#include "policy/catalog/breaking.hpp"

using namespace gmsync;

namespace {

/// Whatever was read has to be stored and read back without turning into a change.
void require_storable(const CatalogTable& table) {
    const CatalogEntry entry("system", "database", table);
    require(CatalogEntry("system", "database", entry.table()).has_same_structure(entry));
}

void read_columns(const std::function<void(service::ColumnList&)>& read) {
    service::ColumnList columns;
    try {
        read(columns);
    } catch (const service::UnreadableSchema&) {
        return;
    }
    require_storable({.name = "t", .columns = std::move(columns).take()});
}

/// The first line is a schema, and the rest is one that it may refer to as `other`.
void read_registered_schema(std::string_view input, decltype(&kafka::add_avro_columns) add_columns) {
    const auto schema = service::parse_bounded(take_line(input));
    if (!schema) return;
    const kafka::ReferredSchemas referred{{"other", service::parse_bounded(input).value_or(service::Json())}};
    read_columns([&](service::ColumnList& columns) { add_columns(*schema, referred, {"", "_value"}, columns); });
}

}  // namespace

FUZZ_TARGET(avro_schema) {
    read_registered_schema(input, kafka::add_avro_columns);
}

FUZZ_TARGET(json_schema) {
    read_registered_schema(input, kafka::add_json_schema_columns);
}

FUZZ_TARGET(index_mapping) {
    const auto definitions = service::parse_bounded(input);
    if (!definitions) return;
    if (const auto table = elasticsearch::describe_target("a", {.indexes = {"a"}}, *definitions))
        require_storable(*table);
}

FUZZ_TARGET(csv_header) {
    const Unpacked start = gunzip_start(input, 4096).value_or(Unpacked{std::string(input), input.size() % 2 == 0});
    read_columns([&](service::ColumnList& columns) { s3::add_csv_columns(start.bytes, start.is_whole, columns); });
}

FUZZ_TARGET(parquet_footer) {
    read_columns([&](service::ColumnList& columns) { s3::add_parquet_columns(input, columns); });
}

FUZZ_TARGET(bucket_listing) {
    s3::Folder folder;
    for (const s3::Object& object : s3::parse_listing(input, "").value_or(s3::ListingPage()).objects) {
        const auto file = s3::data_file_at(object.key, object.bytes);
        if (!file) continue;
        folder.add(object, *file);
        require(!file->table.empty() && folder.bytes() > 0 && !folder.stamp().empty());
        for (const std::string& key : s3::partition_keys(file->partition)) require(!key.empty());
    }
}

/// Two lines are a column's old type and its new one.
FUZZ_TARGET(column_types) {
    const std::string_view from = take_line(input);
    is_widening(from, input);
    require(is_widening(from, from));
}
