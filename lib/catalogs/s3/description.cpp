#include "catalogs/s3/description.hpp"

#include "catalogs/s3/file_columns.hpp"
#include "db/gzip.hpp"

namespace gmsync::s3 {
namespace {

using Properties = std::map<std::string, std::string>;

/// The file may be sound, so an older one must not speak for the table.
class FileWithheld : public std::exception {};

std::string bytes_of(Bucket& bucket, const Object& object, std::int64_t first, std::int64_t length) {
    ObjectPart part = bucket.read(object, first, length);
    if (part.outcome == ReadOutcome::ServerFault) throw FileWithheld();
    if (part.outcome == ReadOutcome::Unavailable) throw service::UnreadableSchema();
    return std::move(part.bytes);
}

/// A Parquet file ends in its footer, the footer's length and a mark. Returns nothing if the mark is not there.
std::optional<std::string> parquet_footer(Bucket& bucket, const Object& object) {
    constexpr std::int64_t trailer_bytes = 8;
    constexpr std::int64_t usual_footer_bytes = 64 << 10;
    constexpr std::int64_t most_schema_bytes = 4 << 20;
    const std::int64_t tail_bytes = std::min(object.bytes, usual_footer_bytes);
    const std::string tail = bytes_of(bucket, object, object.bytes - tail_bytes, tail_bytes);
    if (tail_bytes < trailer_bytes || !tail.ends_with("PAR1")) return std::nullopt;
    std::int64_t length = 0;
    for (int i = 3; i >= 0; --i)
        length = length << 8 | static_cast<unsigned char>(tail[tail_bytes - trailer_bytes + i]);
    const std::int64_t from_end = length + trailer_bytes;
    if (length == 0 || from_end > object.bytes) throw service::UnreadableSchema();
    if (from_end <= tail_bytes) return tail.substr(tail_bytes - from_end, length);
    return bytes_of(bucket, object, object.bytes - from_end, std::min(length, most_schema_bytes));
}

Properties read_csv(Bucket& bucket, const Object& object, Format format, service::ColumnList& columns) {
    constexpr std::int64_t most_header_bytes = 256 << 10;
    std::string start = bytes_of(bucket, object, 0, std::min(object.bytes, most_header_bytes));
    bool is_whole = object.bytes <= most_header_bytes;
    if (format == Format::GzippedCsv) {
        std::optional<Unpacked> unpacked = gunzip_start(start, most_header_bytes);
        if (!unpacked) throw service::UnreadableSchema();
        start = std::move(unpacked->bytes);
        is_whole = unpacked->is_whole;
    }
    const char separator = add_csv_columns(start, is_whole, columns);
    return {{"format", "csv"},
            {"separator", separator == '\t'     ? "\\t"
                          : separator == '\x01' ? "\\001"
                                                : std::string{separator}}};
}

Properties read_file(Bucket& bucket, const Object& object, Format format, service::ColumnList& columns) {
    switch (format) {
    case Format::Csv:
    case Format::GzippedCsv: return read_csv(bucket, object, format, columns);
    case Format::Orc: return {{"format", "orc"}};
    case Format::Avro: return {{"format", "avro"}};
    case Format::Json: return {{"format", "json"}};
    case Format::Parquet:
    case Format::Unnamed: break;
    }
    const std::optional<std::string> footer = parquet_footer(bucket, object);
    if (!footer && format == Format::Parquet) throw service::UnreadableSchema();
    if (!footer) return {{"format", "unknown"}};
    add_parquet_columns(*footer, columns);
    return {{"format", "parquet"}};
}

CatalogTable describe_by(Bucket& bucket, const Folder& folder, const Sample& sample) {
    CatalogTable table{
        .type = "folder", .statistics = {.bytes = folder.bytes()}, .is_partitioned = folder.is_partitioned()};
    service::ColumnList columns;
    table.properties = read_file(bucket, sample.object, folder.format(), columns);
    table.columns = std::move(columns).take();
    table.has_unknown_columns = table.columns.empty();
    for (const std::string& key : partition_keys(sample.partition)) {
        // Some writers keep a partition's key in the files too.
        auto column = std::ranges::find(table.columns, key, &CatalogColumn::name);
        if (column == table.columns.end()) column = table.columns.insert(column, {key, "string"});
        column->key = "partition";
    }
    return table;
}

}  // namespace

std::optional<CatalogTable> describe_folder(Bucket& bucket, const std::string& name, const Folder& folder) {
    std::optional<CatalogTable> table;
    for (const Sample& sample : folder.samples()) {
        try {
            table = describe_by(bucket, folder, sample);
        } catch (const service::UnreadableSchema&) {
            continue;
        } catch (const FileWithheld&) {
            return std::nullopt;
        }
        table->name = name;
        // Among files without an extension, a broken one looks like one of an unknown format.
        if (table->properties.at("format") != "unknown") break;
    }
    return table;
}

}  // namespace gmsync::s3
