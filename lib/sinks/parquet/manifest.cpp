#include "sinks/parquet/manifest.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <random>

#include "messages/sinks.hpp"

namespace gmsync::parquet {
namespace {

using nlohmann::json;

constexpr int lake_format = 1;
/// No dataset's name begins with `_`.
constexpr const char* settings_name = "_lake";

Manifest manifest_in(const json& document) {
    Manifest manifest{{document.at("origin"), document.at("edition"), document.at("seq")}, document.at("columns")};
    for (const json& file : document.at("files")) {
        ExportPartition partition{from_name<VersionState>(file.at("dp").get<std::string>()), std::nullopt,
                                  file.at("first_id")};
        if (const auto day = parse_iso(file.at("dt").get<std::string>())) partition.day = day->wall;
        const std::string path = file.at("path");
        // These files get deleted, so none may lie outside the dataset's folder.
        if (path.starts_with('/') || path.find("..") != std::string::npos) throw std::invalid_argument(path);
        manifest.files[path] = {partition, file.at("rows")};
    }
    return manifest;
}

std::string own_file(const std::string& name) {
    return own_folder + "/" + name + ".json";
}

template <typename Content>
std::optional<Content> read_own_file(Store& store, const std::string& name, Content (*content_in)(const json&)) {
    const std::optional<std::string> text = store.read(own_file(name));
    if (!text) return std::nullopt;
    try {
        const json document = json::parse(*text);
        if (document.at("format") > lake_format) throw Error(Fault::Failed, msg::lake_format_too_new(own_file(name)));
        return content_in(document);
    } catch (const Error&) {
        throw;
    } catch (const std::exception&) {
        throw Error(Fault::Failed,
                    (name == settings_name ? msg::lake_settings_damaged : msg::lake_manifest_damaged)(own_file(name)));
    }
}

LakeSettings settings_in(const json& document) {
    return {document.at("first_release"), document.at("hive") == true ? LakeTypes::OfHive : LakeTypes::Exact,
            document.at("id"), document.at("location")};
}

}  // namespace

PartitionFolders Manifest::folders(const Dataset& dataset) const {
    PartitionFolders have_rows;
    for (const auto& [path, entry] : files) have_rows[folder_of(dataset, entry.partition)] |= entry.rows > 0;
    have_rows.erase("");
    return have_rows;
}

std::string folder_of(const Dataset& dataset, const ExportPartition& partition) {
    if (dataset.partition_columns == 0) return "";
    return fmt::format("{}dt={}", partition.state ? fmt::format("dp={}/", name_of(*partition.state)) : "",
                       partition.day ? format_date(*partition.day) : "__HIVE_DEFAULT_PARTITION__");
}

std::string file_of(const Dataset& dataset, const ExportPartition& partition, const std::string& suffix) {
    return fmt::format("{}{}part-{:05}{}{}.parquet", folder_of(dataset, partition),
                       dataset.partition_columns > 0 ? "/" : "", partition.first_id / ExportPartition::ids,
                       suffix.empty() ? "" : "-", suffix);
}

std::optional<Manifest> read_manifest(Store& store, const std::string& dataset) {
    return read_own_file(store, dataset, manifest_in);
}

std::vector<std::string> datasets_in(Store& store) {
    std::vector<std::string> names;
    for (const std::filesystem::path file : store.files_in(own_folder)) {
        if (file.extension() == ".json" && file.stem() != settings_name) names.push_back(file.stem());
    }
    return names;
}

std::string random_hex() {
    return fmt::format("{:08x}", std::random_device()());
}

std::optional<LakeSettings> read_settings(Store& store) {
    return read_own_file(store, settings_name, settings_in);
}

void write_settings(Store& store, const LakeSettings& settings) {
    const json document{{"format", lake_format},
                        {"first_release", settings.is_of_first_release},
                        {"hive", settings.types == LakeTypes::OfHive},
                        {"id", settings.id},
                        {"location", settings.location}};
    store.write(own_file(settings_name), document.dump(1) + "\n");
}

void write_manifest(Store& store, const std::string& dataset, const Manifest& manifest) {
    json files = json::array();
    for (const auto& [name, entry] : manifest.files) {
        files.push_back({{"path", name},
                         {"dp", entry.partition.state ? name_of(*entry.partition.state) : ""},
                         {"dt", entry.partition.day ? format_date(*entry.partition.day) : ""},
                         {"first_id", entry.partition.first_id},
                         {"rows", entry.rows}});
    }
    const json document{
        {"format", lake_format},        {"origin", manifest.position.origin}, {"edition", manifest.position.generation},
        {"seq", manifest.position.seq}, {"columns", manifest.columns},        {"files", files}};
    store.write(own_file(dataset), document.dump(1) + "\n");
}

}  // namespace gmsync::parquet
