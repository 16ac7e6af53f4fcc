#include "catalogs/s3/layout.hpp"

#include <cstring>

#include "model/text.hpp"

namespace gmsync::s3 {
namespace {

bool is_partition_folder(std::string_view name) {
    const std::size_t mark = name.find('=');
    return mark != std::string_view::npos && mark > 0;
}

/// Spark too reads a partition whose key begins with an underscore.
bool is_hidden(std::string_view name) {
    return name.starts_with('.') || (name.starts_with('_') && !is_partition_folder(name));
}

std::optional<Format> format_of(const std::string& file) {
    static const std::map<std::string, Format> extensions{
        {".parquet", Format::Parquet}, {".parq", Format::Parquet},      {".csv", Format::Csv},
        {".tsv", Format::Csv},         {".csv.gz", Format::GzippedCsv}, {".tsv.gz", Format::GzippedCsv},
        {".orc", Format::Orc},         {".avro", Format::Avro},         {".json", Format::Json},
        {".jsonl", Format::Json},      {".ndjson", Format::Json},       {".json.gz", Format::Json},
        {".jsonl.gz", Format::Json}};
    if (file.find('.') == std::string::npos) return Format::Unnamed;
    const std::string name = fold_case(file);
    for (const auto& [extension, format] : extensions) {
        if (name.ends_with(extension)) return format;
    }
    return std::nullopt;
}

}  // namespace

std::optional<DataFile> data_file_at(std::string_view path, std::int64_t bytes) {
    if (bytes == 0 || path.empty() || path.ends_with('/') || path.ends_with("_$folder$") || !is_utf8(path))
        return std::nullopt;
    std::vector<std::string> folders = split(path, '/');
    if (std::ranges::any_of(folders, [](const std::string& name) { return name.empty() || is_hidden(name); }))
        return std::nullopt;
    // A temporary file, such as `a.parquet.tmp` or `a.csv._COPYING_`, has no known extension.
    const std::optional<Format> format = format_of(folders.back());
    if (!format) return std::nullopt;
    folders.pop_back();
    const auto first_key = std::ranges::find_if(folders, is_partition_folder);
    const auto after_keys = std::find_if_not(first_key, folders.end(), is_partition_folder);
    return DataFile{first_key == folders.begin() ? std::string(root_table) : join({folders.begin(), first_key}, "/"),
                    join({first_key, after_keys}, "/"), *format};
}

bool is_staged(std::string_view path) {
    const std::size_t slash = path.find('/');
    return slash != std::string_view::npos && is_hidden(path.substr(0, slash));
}

std::vector<std::string> partition_keys(const std::string& partition) {
    std::vector<std::string> keys;
    for (const std::string& folder : split(partition, '/')) {
        if (!folder.empty()) keys.push_back(folder.substr(0, folder.find('=')));
    }
    return keys;
}

std::int64_t saturated_sum(std::int64_t left, std::int64_t right) {
    return left + std::min(right, INT64_MAX - left);
}

void Folder::add(const Object& object, const DataFile& file) {
    constexpr std::size_t most_samples = 3;
    bytes_ = saturated_sum(bytes_, object.bytes);
    is_partitioned_ = is_partitioned_ || !file.partition.empty();
    Files& files = formats_[file.format];
    ++files.count;
    const auto is_of_nulls = [](const std::string& partition) {
        return partition.find("=__HIVE_DEFAULT_PARTITION__") != std::string::npos;
    };
    const auto first_older = std::ranges::find_if(files.newest, [&](const Sample& sample) {
        // An old partition that is loaded again must not speak for the table, and neither must that of NULLs.
        if (is_of_nulls(sample.partition) != is_of_nulls(file.partition)) return is_of_nulls(sample.partition);
        // Writers do not pad numbers, so `month=10` has to come after `month=9`.
        if (sample.partition != file.partition) return strverscmp(sample.partition.c_str(), file.partition.c_str()) < 0;
        return std::tie(sample.object.modified, sample.object.key) < std::tie(object.modified, object.key);
    });
    files.newest.insert(first_older, {object, file.partition});
    if (files.newest.size() > most_samples) files.newest.pop_back();
}

Format Folder::format() const {
    return std::ranges::max_element(formats_, {}, [](const auto& entry) { return entry.second.count; })->first;
}

std::string Folder::stamp() const {
    std::string stamp = is_partitioned_ ? "p" : "";
    for (const Sample& sample : samples())
        stamp += short_hash(sample.object.key) + short_hash(sample.object.etag + sample.object.modified);
    return stamp;
}

}  // namespace gmsync::s3
