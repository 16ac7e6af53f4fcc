#include "config/new_config.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "config/duration.hpp"
#include "config/endpoint_url.hpp"
#include "config/odbc_url.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

namespace fs = std::filesystem;
using Parameters = std::map<std::string, std::string>;

std::string percent_encoded(std::string_view text, std::string_view plain = "") {
    std::string encoded;
    for (const char c : text) {
        const bool is_safe =
            std::string_view("%&?=@:/#, ").find(c) == std::string_view::npos || plain.find(c) != std::string_view::npos;
        encoded += is_safe ? std::string(1, c) : "%" + to_hex({&c, 1});
    }
    return encoded;
}

std::string server_url(std::string_view scheme, const std::string& user, const std::string& host,
                       std::optional<std::uint16_t> port, const std::string& database, const Parameters& parameters) {
    std::vector<std::string> query;
    for (const auto& [name, value] : parameters) {
        if (!value.empty()) query.push_back(name + "=" + percent_encoded(value, "/"));
    }
    return fmt::format("{}://{}{}{}/{}{}{}", scheme, user.empty() ? "" : percent_encoded(user) + "@",
                       host.find(':') == std::string::npos ? percent_encoded(host) : "[" + host + "]",
                       port ? fmt::format(":{}", *port) : "", percent_encoded(database), query.empty() ? "" : "?",
                       join(query, "&"));
}

std::string url_of(const MysqlEndpoint& at) {
    const bool is_usual = at.ssl_mode == SslMode::Preferred && at.ssl_ca.empty();
    return server_url("mysql", at.user, at.host, at.port, at.database,
                      {{"socket", at.socket},
                       {"ssl-mode", is_usual ? "" : std::string(name_of(at.ssl_mode))},
                       {"ssl-ca", at.ssl_ca},
                       {"ssl-cert", at.ssl_cert},
                       {"ssl-key", at.ssl_key},
                       {"read-timeout", at.read_timeout ? format_duration(*at.read_timeout) : ""}});
}

std::string url_of(const PostgresEndpoint& at) {
    Parameters parameters = at.parameters;
    if (parameters.contains("sslpassword"))
        throw Error(Fault::Usage, "sslpassword would stand in the config file; put it in libpq's service file instead");
    parameters["schema"] = at.schema;
    const bool by_socket = at.host.starts_with('/');
    if (by_socket) parameters["host"] = at.host;
    return server_url("postgresql", at.user, by_socket ? "" : at.host, at.port, at.database, parameters);
}

std::string url_of(const SqliteEndpoint& at) {
    return address_of(at);
}

std::string url_of(const OdbcEndpoint& at) {
    return odbc_url_without_password(at);
}

std::optional<std::string> password_of(Endpoint endpoint) {
    const std::optional<std::string>* slot = password_slot(endpoint);
    return slot != nullptr ? *slot : std::nullopt;
}

Error cannot_write(const fs::path& path) {
    return {Fault::Usage, "cannot write {}: {}; give another place with --config", path.string(),
            std::generic_category().message(errno)};
}

void write_private_file(const fs::path& path, const std::string& text) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) throw cannot_write(path);
    const bool is_whole = ::write(file, text.data(), text.size()) == std::ssize(text);
    if (close(file) == 0 && is_whole) return;
    const Error error = cannot_write(path);
    unlink(path.c_str());
    throw Error(error);
}

}  // namespace

NamedDatabase::NamedDatabase(std::string_view typed_url, const Place& place)
    : endpoint(parse_endpoint(typed_url, place)),
      url(std::visit([](const auto& at) { return url_of(at); }, endpoint)) {}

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
    throw Error(Fault::Usage, "{} exists, and init overwrites nothing; edit it, or give another place with --config",
                path.string());
}

void write_config(const NewConfig& config) {
    nlohmann::ordered_json settings{{"source", config.source.url}, {"warehouse", config.warehouse.url}};
    std::vector<std::pair<fs::path, std::string>> files;
    const auto add_password = [&](const char* key, const std::optional<fs::path>& file, const NamedDatabase& database) {
        if (!file) return;
        settings[key] = file->string();
        files.emplace_back(*file, password_of(database.endpoint).value() + "\n");
    };
    add_password("source_password_file", config.source_password_file(), config.source);
    add_password("warehouse_password_file", config.warehouse_password_file(), config.warehouse);
    if (config.tables_dir) settings["tables_dir"] = config.tables_dir->string();
    if (config.timezone) settings["timezone"] = config.timezone->name();
    files.emplace(files.begin(), config.path, settings.dump(2) + "\n");

    for (const auto& file : files) require_absent(file.first);
    std::error_code ignored;
    if (fs::create_directories(config.path.parent_path(), ignored))
        fs::permissions(config.path.parent_path(), fs::perms::owner_all, ignored);
    for (const auto& [path, text] : files) write_private_file(path, text);
}

}  // namespace gmsync
