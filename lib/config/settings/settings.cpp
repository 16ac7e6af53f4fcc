#include "config/settings/settings.hpp"

#include "config/input/typed_text.hpp"
#include "config/settings/config_file.hpp"
#include "config/settings/passwords.hpp"
#include "messages/settings.hpp"
#include "messages/storage_policy.hpp"
#include "model/error.hpp"

namespace gmsync {
namespace {

namespace fs = std::filesystem;

/// One setting has three names, one for each layer.
struct SettingName {
    const char* flag;
    const char* variable;
    const char* key;
};

class Layers {
public:
    explicit Layers(const Surroundings& surroundings) : surroundings_(surroundings) {}

    void load_file(const std::optional<std::string>& flag) {
        file_ = load_config_file(outside_file(flag, {"--config", "GMSYNC_CONFIG", ""}), surroundings_);
    }

    [[nodiscard]] std::optional<SettingValue> find(const std::optional<std::string>& flag,
                                                   const SettingName& name) const {
        if (auto given = outside_file(flag, name)) return given;
        if (!file_ || !file_->values.contains(name.key)) return std::nullopt;
        return file_->values.at(name.key);
    }
    [[nodiscard]] const std::optional<ConfigFile>& file() const { return file_; }

private:
    [[nodiscard]] std::optional<SettingValue> outside_file(const std::optional<std::string>& flag,
                                                           const SettingName& name) const {
        const auto text = flag ? flag : variable(surroundings_, name.variable);
        if (!text) return std::nullopt;
        return SettingValue{*text, place_of_flag(flag ? name.flag : name.variable, surroundings_),
                            flag ? SettingLayer::Flag : SettingLayer::Environment};
    }

    const Surroundings& surroundings_;
    std::optional<ConfigFile> file_;
};

SqliteEndpoint default_warehouse(const Surroundings& surroundings) {
    if (const auto data = directory_variable(surroundings, "XDG_DATA_HOME")) return {*data / "gmsync/warehouse.db"};
    if (const auto home = directory_variable(surroundings, "HOME")) return {*home / ".local/share/gmsync/warehouse.db"};
    throw Error(Fault::Usage, msg::no_place_for_warehouse());
}

std::optional<fs::path> tables_dir_of(const std::optional<SettingValue>& named, const std::optional<ConfigFile>& file) {
    std::error_code error;
    if (named) {
        const fs::path path = named->path();
        if (fs::is_directory(path, error)) return path;
        throw Error(Fault::Usage, msg::tables_dir_unusable(
                                      named->place.name, path.string(),
                                      (error ? error : std::make_error_code(std::errc::not_a_directory)).message()));
    }
    if (!file) return std::nullopt;
    const fs::path beside = usual_tables_dir(file->path);
    return fs::is_directory(beside, error) ? std::optional(beside) : std::nullopt;
}

Zone zone_of(const SettingValue& given) {
    if (const auto zone = Zone::parse(trim(given.text))) return *zone;
    throw Error(Fault::Usage,
                with_full_width_remark(msg::time_zone_unknown(given.place.name, quote_safely(given.text)), given.text));
}

/// A key that cannot be read stops only the tables that need it.
MaskKey mask_key_of(const std::optional<SettingValue>& given) {
    if (!given) return {.problem = msg::no_mask_key()};
    if (given->layer == SettingLayer::Environment) return {given->text};
    try {
        if (std::error_code error; !std::filesystem::exists(given->path(), error) && !error)
            return {.problem = msg::mask_key_file_missing()};
        return {read_password(*given)};
    } catch (const Error& error) {
        return {.problem = msg::mask_key_unreadable(error.message().without_advice())};
    }
}

TableSpec defaults_of(const Layers& layers) {
    const std::optional<ConfigFile>& file = layers.file();
    TableSpec defaults = file ? file->defaults : TableSpec();
    if (file && file->values.contains("prefix")) defaults.prefix = file->values.at("prefix").text;
    defaults.mask_key.value = mask_key_of(layers.find({}, {"", "GMSYNC_MASK_KEY", "mask_key_file"}));
    return defaults;
}

Settings settings_of(const Layers& layers, const SettingFlags& flags, const Surroundings& surroundings) {
    Settings settings;
    if (const std::optional<ConfigFile>& file = layers.file()) {
        settings.config_file = file->path;
        settings.catalog = file->catalog;
        settings.alerts = file->alerts;
    }
    if (const auto url = layers.find(flags.source, {"--source", "GMSYNC_SOURCE", "source"})) {
        settings.source = endpoint_of(*url, layers.find({}, {"", "GMSYNC_SOURCE_PASSWORD", "source_password_file"}));
    }
    if (const auto url = layers.find(flags.warehouse, {"--warehouse", "GMSYNC_WAREHOUSE", "warehouse"})) {
        settings.warehouse =
            endpoint_of(*url, layers.find({}, {"", "GMSYNC_WAREHOUSE_PASSWORD", "warehouse_password_file"}));
        settings.warehouse_choice = WarehouseChoice::Named;
    } else {
        settings.warehouse = default_warehouse(surroundings);
    }
    settings.tables_dir = tables_dir_of(
        layers.find(flags.tables_dir, {"--tables-dir", "GMSYNC_TABLES_DIR", "tables_dir"}), layers.file());
    if (const auto zone = layers.find(flags.timezone, {"--timezone", "GMSYNC_TIMEZONE", "timezone"})) {
        settings.timezone = zone_of(*zone);
    }
    settings.defaults = defaults_of(layers);
    return settings;
}

}  // namespace

fs::path usual_tables_dir(const fs::path& config_file) {
    return config_file.parent_path() / "tables.d";
}

Settings load_settings(const SettingFlags& flags, const Surroundings& surroundings) {
    Layers layers(surroundings);
    layers.load_file(flags.config);
    return settings_of(layers, flags, surroundings);
}

Settings load_settings_without_file(const SettingFlags& flags, const Surroundings& surroundings) {
    return settings_of(Layers(surroundings), flags, surroundings);
}

Endpoint other_endpoint(const std::string& url, const std::string& flag, const std::string& password_variable,
                        const Surroundings& surroundings) {
    const auto password = variable(surroundings, password_variable);
    return endpoint_of({url, place_of_flag(flag, surroundings)},
                       password ? std::optional(SettingValue{*password, {}, SettingLayer::Environment}) : std::nullopt);
}

}  // namespace gmsync
