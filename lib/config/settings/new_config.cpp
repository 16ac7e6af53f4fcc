#include "config/settings/new_config.hpp"

#include <nlohmann/json.hpp>

#include "config/input/text_file.hpp"
#include "config/url/endpoint_text.hpp"
#include "config/url/endpoint_url.hpp"
#include "messages/settings.hpp"
#include "model/enum_names.hpp"
#include "model/error.hpp"

namespace gmsync {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> password_of(Endpoint endpoint) {
    const std::optional<std::string>* slot = password_slot(endpoint);
    return slot != nullptr ? *slot : std::nullopt;
}

fs::path relative_if_within(const fs::path& path, const fs::path& folder) {
    const fs::path relative = path.lexically_relative(folder);
    return relative.empty() || *relative.begin() == ".." || relative.string().starts_with('~') ? path : relative;
}

std::string movable_url(const NamedDatabase& database, const fs::path& folder) {
    Endpoint endpoint = database.endpoint;
    if (auto* file = std::get_if<SqliteEndpoint>(&endpoint)) file->path = relative_if_within(file->path, folder);
    if (auto* server = std::get_if<MysqlEndpoint>(&endpoint)) {
        for (std::string* file : {&server->ssl_ca, &server->ssl_cert, &server->ssl_key})
            *file = relative_if_within(*file, folder);
    }
    return url_without_password(endpoint);
}

}  // namespace

NamedDatabase::NamedDatabase(std::string_view typed_url, const Place& place)
    : endpoint(parse_endpoint(typed_url, place)) {
    // Spelling the URL throws if it holds a secret that a config file must not.
    url_without_password(endpoint);
}

std::optional<fs::path> NewConfig::source_password_file() const {
    if (!password_of(source.endpoint)) return std::nullopt;
    return fs::path(path).replace_extension("source.password");
}

std::optional<fs::path> NewConfig::warehouse_password_file() const {
    if (!password_of(warehouse.endpoint)) return std::nullopt;
    return fs::path(path).replace_extension("warehouse.password");
}

void require_absent(const fs::path& path) {
    if (std::error_code ignored; !fs::exists(fs::symlink_status(path, ignored))) return;
    throw Error(Fault::Usage, msg::config_file_exists(path.string()));
}

void write_config(const NewConfig& config) {
    const fs::path folder = config.path.parent_path();
    nlohmann::ordered_json settings{{"source", movable_url(config.source, folder)},
                                    {"warehouse", movable_url(config.warehouse, folder)}};
    std::vector<std::pair<fs::path, std::string>> files;
    const auto add_password = [&](const char* key, const std::optional<fs::path>& file, const NamedDatabase& database) {
        if (!file) return;
        settings[key] = relative_if_within(*file, folder).string();
        files.emplace_back(*file, password_of(database.endpoint).value() + "\n");
    };
    add_password("source_password_file", config.source_password_file(), config.source);
    add_password("warehouse_password_file", config.warehouse_password_file(), config.warehouse);
    if (config.tables_dir) settings["tables_dir"] = relative_if_within(*config.tables_dir, folder).string();
    if (config.timezone) settings["timezone"] = config.timezone->name();
    if (config.language != Language::English) settings["lang"] = name_of(config.language);
    files.emplace(files.begin(), config.path, settings.dump(2) + "\n");
    files.insert(files.end(), config.other_files.begin(), config.other_files.end());

    for (const auto& file : files) require_absent(file.first);
    std::error_code ignored;
    if (fs::create_directories(folder, ignored)) fs::permissions(folder, fs::perms::owner_all, ignored);
    for (const auto& [path, text] : files) {
        if (const std::error_code error = write_new_file(path, text, Readers::Owner)) {
            throw Error(Fault::Usage, msg::config_file_not_written(path.string(), error.message()));
        }
    }
}

}  // namespace gmsync
