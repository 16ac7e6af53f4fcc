#include <unistd.h>

#include <iostream>
#include <random>

#include "app/context.hpp"
#include "app/registry.hpp"
#include "config/descriptors.hpp"
#include "config/environment.hpp"
#include "config/new_config.hpp"
#include "config/words.hpp"
#include "report/init_report.hpp"

namespace gmsync {
namespace {

namespace fs = std::filesystem;

/// Takes a setting from its flag, its variable, or the user. A wrong answer at a terminal is asked for again.
NamedDatabase ask_for_database(const Context& context, const std::optional<std::string>& flag, const std::string& name,
                               const std::string& variable_name, const std::string& question,
                               const std::string& usual) {
    const Surroundings here = Surroundings::of_this_process();
    const Place place = place_of_flag("--" + name, here);
    if (const auto given = flag ? flag : variable(here, variable_name)) return {*given, place};
    const bool is_terminal = isatty(STDIN_FILENO) != 0;
    while (true) {
        std::string answer;
        if (is_terminal) std::cerr << question << (usual.empty() ? "" : " [" + usual + "]") << ": " << std::flush;
        const bool has_answer = static_cast<bool>(std::getline(std::cin, answer));
        if (trim(answer).empty()) answer = usual;
        if (answer.empty() && !(has_answer && is_terminal))
            throw Error(Fault::Usage, "--{} is missing; give it, or run `gmsync init` on a terminal to be asked", name);
        try {
            if (!answer.empty()) return {answer, place};
        } catch (const Error& error) {
            if (!is_terminal) throw;
            context.console().error(error.what());
        }
    }
}

/// With each kind of character that MySQL's password policy asks for, and none that SQL or a shell would trip over.
std::string new_password() {
    constexpr std::string_view letters = "abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    std::random_device random;
    std::string password = "Gm7-";
    while (password.size() < 28)
        password += letters[std::uniform_int_distribution<std::size_t>(0, letters.size() - 1)(random)];
    return password;
}

template <typename Server>
void settle_account(Server& at, std::string_view scheme, InitReport& report) {
    if (at.database.empty()) throw Error(Fault::Usage, "--source names no database; end it with one, as in /guandata");
    if (at.user.empty()) throw Error(Fault::Usage, "--source names no account; write {}://gmsync@host/db", scheme);
    report.password_is_new = !at.password;
    if (report.password_is_new) at.password = new_password();
    report.account = at;
}

void take_password(Endpoint& endpoint, const std::optional<std::string>& password) {
    if (auto* slot = password_slot(endpoint); slot != nullptr && password) *slot = password;
}

fs::path new_config_path(const Context& context, const Surroundings& here) {
    const auto named =
        context.flags().settings.config ? context.flags().settings.config : variable(here, "GMSYNC_CONFIG");
    return place_of_flag("--config", here).resolve(named.value_or("gmsync.json"));
}

ExitCode run_init(const Context& context) {
    const Surroundings here = Surroundings::of_this_process();
    const SettingFlags& flags = context.flags().settings;
    const fs::path path = new_config_path(context, here);
    require_absent(path);
    const Settings others = load_settings_without_file(flags, here);
    NewConfig config{
        path,
        ask_for_database(context, flags.source, "source", "GMSYNC_SOURCE",
                         "The source, as in mysql://gmsync@db1:3306/guandata", ""),
        ask_for_database(context, flags.warehouse, "warehouse", "GMSYNC_WAREHOUSE",
                         "The warehouse, as in postgresql://gmsync@dw/bi?schema=ods", address_of(others.warehouse)),
        others.tables_dir, others.timezone};
    // These connect to nothing, and refuse a database that cannot play its part.
    open_source(config.source.endpoint, {});
    open_warehouse(config.warehouse.endpoint, {});

    take_password(config.source.endpoint, variable(here, "GMSYNC_SOURCE_PASSWORD"));
    take_password(config.warehouse.endpoint, variable(here, "GMSYNC_WAREHOUSE_PASSWORD"));
    InitReport report{path, fs::read_symlink("/proc/self/exe")};
    if (auto* at = std::get_if<MysqlEndpoint>(&config.source.endpoint)) settle_account(*at, "mysql", report);
    if (auto* at = std::get_if<PostgresEndpoint>(&config.source.endpoint)) settle_account(*at, "postgresql", report);
    report.password_file = config.source_password_file();
    std::error_code ignored;
    const fs::path beside = path.parent_path() / "tables.d";
    for (const TableSpec& spec :
         load_descriptors(config.tables_dir || !fs::is_directory(beside, ignored) ? config.tables_dir : beside)) {
        if (spec.enabled && spec.priority == Priority::High) report.urgent_tables.push_back(spec.name);
    }
    write_config(config);
    context.present(
        ExitCode::Done, [&] { return init_text(report); }, [&] { return init_json(report); });
    return ExitCode::Done;
}

}  // namespace

Command init_command() {
    return {.name = "init",
            .summary = "Write a config file, and print the grant and the cron lines to use",
            .examples =
                "  gmsync init                     asks, and writes ./gmsync.json\n"
                "  gmsync init --config /etc/gmsync/gmsync.json --source mysql://gmsync@db1/guandata \\\n"
                "      --warehouse sqlite:/var/lib/gmsync/warehouse.db",
            .run = run_init,
            .settings = SettingsUse::Write};
}

}  // namespace gmsync
