#include <unistd.h>

#include <iostream>
#include <random>

#include "app/commands/commands.hpp"
#include "app/context.hpp"
#include "app/registry.hpp"
#include "config/input/environment.hpp"
#include "config/input/typed_text.hpp"
#include "config/settings/new_config.hpp"
#include "messages/commands.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "report/init_grants.hpp"
#include "report/init_report.hpp"

namespace gmsync {
namespace {

namespace fs = std::filesystem;

/// `init` asks one question for the source, and one for the warehouse.
struct Question {
    std::string name;
    std::string variable;
    std::string example;
    std::string usual;
    Message prompt;
    /// Throws Fault::Usage for a database that cannot play its part. It connects to nothing.
    std::function<void(const Endpoint&)> check;
};

/// Takes the answer from its flag, its variable, or the user. A wrong one at a terminal is asked for again.
NamedDatabase ask(const Context& context, const std::optional<std::string>& flag, const Question& question) {
    const Surroundings here = Surroundings::of_this_process();
    const auto checked = [&](const std::string& url) {
        NamedDatabase database(url, place_of_flag("--" + question.name, here));
        question.check(database.endpoint);
        return database;
    };
    if (const auto given = flag ? flag : variable(here, question.variable)) return checked(*given);
    const bool is_terminal = isatty(STDIN_FILENO) != 0;
    while (true) {
        std::string answer;
        if (is_terminal) std::cerr << in_words(question.prompt);
        const bool has_answer = static_cast<bool>(std::getline(std::cin, answer));
        if (trim(answer).empty()) answer = question.usual;
        if (answer.empty() && !(has_answer && is_terminal))
            throw Error(Fault::Usage, msg::init_flag_missing(question.name, question.example));
        try {
            if (!answer.empty()) return checked(answer);
        } catch (const Error& error) {
            if (!is_terminal || !has_answer) throw;
            context.console().error(error.message());
        }
    }
}

template <typename Server>
void require_account(const Endpoint& source, std::string_view scheme) {
    const auto* at = std::get_if<Server>(&source);
    if (at == nullptr) return;
    if (at->database.empty()) throw Error(Fault::Usage, msg::init_source_names_no_database());
    if (at->user.empty()) throw Error(Fault::Usage, msg::init_source_names_no_account(scheme));
}

NamedDatabase ask_for_source(const Context& context) {
    const auto check = [](const Endpoint& source) {
        require_account<MysqlEndpoint>(source, "mysql");
        require_account<PostgresEndpoint>(source, "postgresql");
        open_source(source, {});
    };
    const std::string example = "mysql://gmsync@db1:3306/guandata";
    return ask(context, context.flags().settings.source,
               {"source", "GMSYNC_SOURCE", example, "", msg::prompt_for_source(example), check});
}

NamedDatabase ask_for_warehouse(const Context& context, const Endpoint& source, const Endpoint& usual) {
    const auto check = [&](const Endpoint& warehouse) {
        if (address_of(warehouse) == address_of(source)) throw Error(Fault::Usage, msg::init_warehouse_is_source());
        open_warehouse(warehouse, {});
    };
    const std::string example = "postgresql://gmsync@dw/bi?schema=ods";
    return ask(context, context.flags().settings.warehouse,
               {"warehouse", "GMSYNC_WAREHOUSE", example, address_of(usual),
                msg::prompt_for_warehouse(example, address_of(usual)), check});
}

/// Makes a password with each kind of character that MySQL's policy asks for, and none that SQL or a shell would trip
/// over.
std::string new_password() {
    constexpr std::string_view letters = "abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    std::random_device random;
    std::string password = "Gm7-";
    while (password.size() < 28)
        password += letters[std::uniform_int_distribution<std::size_t>(0, letters.size() - 1)(random)];
    return password;
}

/// Returns whether the account had no password, and so got a new one.
template <typename Server>
bool give_password(Endpoint& source) {
    auto* at = std::get_if<Server>(&source);
    if (at == nullptr || at->password) return false;
    at->password = new_password();
    return true;
}

AccountSetup prepare_account(NewConfig& config, DatabaseRole role) {
    const Endpoint& database = (role == DatabaseRole::Source ? config.source : config.warehouse).endpoint;
    AccountSetup account{grant_sql(database, role)};
    const std::string create = create_account_sql(database);
    if (create.empty()) return account;
    account.sql_file =
        fs::path(config.path).replace_extension(role == DatabaseRole::Source ? "source.sql" : "warehouse.sql");
    config.other_files.emplace_back(*account.sql_file, create + "\n" + join(account.grants, "\n") + "\n");
    return account;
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
    const fs::path path = new_config_path(context, here);
    require_absent(path);
    const Settings others = load_settings_without_file(context.flags().settings, here);
    const NamedDatabase source = ask_for_source(context);
    NewConfig config{path,
                     source,
                     ask_for_warehouse(context, source.endpoint, others.warehouse),
                     others.tables_dir,
                     others.timezone,
                     spoken_language()};

    take_password(config.source.endpoint, variable(here, "GMSYNC_SOURCE_PASSWORD"));
    take_password(config.warehouse.endpoint, variable(here, "GMSYNC_WAREHOUSE_PASSWORD"));
    // In the portable build this process is the loader, which only its launcher can start.
    const std::optional<std::string> launcher = variable(here, "GMSYNC_LAUNCHER");
    InitReport report{path, config.tables_dir.value_or(usual_tables_dir(path)),
                      launcher ? fs::path(*launcher) : fs::read_symlink("/proc/self/exe")};
    report.password_is_new =
        give_password<MysqlEndpoint>(config.source.endpoint) || give_password<PostgresEndpoint>(config.source.endpoint);
    report.source = prepare_account(config, DatabaseRole::Source);
    report.warehouse = prepare_account(config, DatabaseRole::Warehouse);
    if (const auto* file = std::get_if<SqliteEndpoint>(&config.warehouse.endpoint)) report.warehouse_file = file->path;
    const fs::path home = place_of_flag("--config", here).home.value_or(path.parent_path());
    report.backup_dir = (report.warehouse_file ? report.warehouse_file->parent_path() : home) / "gmsync-backups";
    report.password_file = config.source_password_file();
    write_config(config);
    context.present(
        ExitCode::Done, [&] { return init_text(report); }, [&] { return init_json(report); });
    return ExitCode::Done;
}

}  // namespace

Command init_command() {
    return {.name = "init",
            .summary = "Write a config file, and print the grants and the cron lines to use",
            .examples =
                "  gmsync init                     asks, and writes ./gmsync.json\n"
                "  gmsync init --config /etc/gmsync/gmsync.json --source mysql://gmsync@db1/guandata \\\n"
                "      --warehouse sqlite:/var/lib/gmsync/warehouse.db",
            .run = run_init,
            .settings = SettingsUse::Write};
}

}  // namespace gmsync
