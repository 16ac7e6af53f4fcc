#include "app/commands/catalog.hpp"

#include "app/alert_relay.hpp"
#include "app/arguments.hpp"
#include "app/catalog_registry.hpp"
#include "app/commands/commands.hpp"
#include "app/context.hpp"
#include "app/hint_listener.hpp"
#include "app/stop_signal.hpp"
#include "app/table_results.hpp"
#include "config/input/duration.hpp"
#include "config/input/typed_text.hpp"
#include "config/settings/catalog_systems.hpp"
#include "config/settings/passwords.hpp"
#include "engine/catalog/watch.hpp"
#include "messages/catalog_commands.hpp"
#include "messages/catalog_settings.hpp"
#include "messages/wording.hpp"
#include "report/catalog/catalog_report.hpp"

namespace gmsync {
namespace {

struct CatalogFlags {
    std::vector<std::string> systems;
    std::optional<std::string> jobs;
    std::optional<std::string> listen;
    std::optional<std::string> poll;
    bool full = false;
    bool dry_run = false;
    bool accept_source = false;

    Option system_option() {
        return {"--system", "NAME", "only this system; repeat it, or give a comma list", &systems};
    }
};

std::vector<CatalogSystem> chosen_systems(const Context& context, const CatalogFlags& flags) {
    const std::optional<CatalogSetting>& setting = context.settings().catalog;
    const Alerts alerts(context, AlertSubject::Catalog, flags.dry_run ? Effect::DryRun : Effect::Write);
    std::vector<CatalogSystem> systems = alerts.watch([&] {
        return setting ? parse_catalog_systems(setting->systems, setting->file) : std::vector<CatalogSystem>();
    });
    if (systems.empty()) throw Error(Fault::Usage, msg::no_catalog_systems());
    std::vector<std::string> known;
    for (const CatalogSystem& system : systems) known.push_back(system.name);
    std::set<std::string> named;
    for (const std::string& name : split_lists(flags.systems, "--system")) {
        if (std::ranges::none_of(known, [&](const std::string& other) { return same_name(other, name); }))
            throw Error(Fault::Usage, msg::system_unknown(name, listed(known)));
        named.insert(fold_case(name));
    }
    std::erase_if(systems, [&](const CatalogSystem& system) {
        return !named.empty() && !named.contains(fold_case(system.name));
    });
    return systems;
}

CollectRequest collect_request(const Context& context, const CatalogFlags& flags) {
    return {.systems = chosen_systems(context, flags),
            .depth = flags.full ? Depth::All : Depth::Changed,
            .accept_source = flags.accept_source,
            .jobs = static_cast<std::size_t>(whole_number(flags.jobs.value_or("4"), "--jobs", 1, 32)),
            .prefix = context.settings().defaults.prefix,
            .timezone = context.settings().timezone,
            .lock_wait = context.lock_wait()};
}

CatalogPorts catalog_ports(const Context& context) {
    // A source that is set will share the warehouse, so the two must differ, and its zone is the one to have.
    const auto zone_for_new_warehouse = [&context] {
        const Settings& settings = context.settings();
        const std::unique_ptr<Source> source = settings.source ? context.source() : nullptr;
        if (settings.timezone) return *settings.timezone;
        return source ? Zone(source->clock().offset) : Zone();
    };
    const auto announce = [&context](const std::string& address, const Binding& binding) {
        if (context.flags().quiet && context.settings().warehouse_choice == WarehouseChoice::Named) return;
        context.console().note(msg::catalog_warehouse_created(address, binding.zone.name()));
    };
    return {open_catalog, [&context] { return context.warehouse(); }, zone_for_new_warehouse, announce};
}

void tell_problems_of(const Context& context, const SystemResult& result) {
    for (const Warning& warning : result.warnings)
        context.console().warn(msg::about_table(result.system, warning.message));
    if (result.error) context.console().error(msg::about_table(result.system, result.error->message()));
}

ExitCode run_collect(const Context& context, const CatalogFlags& flags) {
    const CollectRequest request = collect_request(context, flags);
    const Effect effect = flags.dry_run ? Effect::DryRun : Effect::Write;
    const Alerts alerts(context, AlertSubject::Catalog, effect);
    const std::vector<SystemResult> systems = alerts.watch([&] {
        return flags.dry_run ? test_connections(request, catalog_ports(context))
                             : collect(request, catalog_ports(context));
    });
    std::vector<Observation> observations;
    for (const SystemResult& system : systems) {
        tell_problems_of(context, system);
        observations.push_back(observe_system(alerts.job(), system));
    }
    alerts.tell(observations);
    const ExitCode outcome = outcome_of_errors<SystemResult>(systems);
    context.present(
        outcome, [&] { return collection_text(systems, effect); }, [&] { return collection_json(systems, effect); });
    return outcome;
}

std::string listener_token(const Context& context) {
    constexpr std::size_t shortest_token = 8;
    const std::optional<SettingValue>& file = context.settings().catalog.value().token_file;
    std::string token = file ? read_password(*file) : "";
    if (token.size() < shortest_token) throw Error(Fault::Usage, msg::listener_needs_token(shortest_token));
    return token;
}

/// Prints each change as it is found. A problem is told when it begins, and not at every poll.
class WatchPrinter {
public:
    WatchPrinter(const Context& context, const Zone& zone) : context_(context), zone_(zone) {}

    void print(SystemResult result) {
        for (const CatalogEvent& event : result.events) {
            if (context_.flags().json) context_.console().print(logged_event_json(event, zone_).text() + "\n");
            if (!context_.flags().json && !context_.flags().quiet) context_.console().print(event_lines(event, zone_));
        }
        std::set<std::string>& told = told_[result.system];
        std::set<std::string> standing = result.is_whole ? std::set<std::string>() : told;
        const auto is_old = [&](const Message& message) {
            standing.insert(in_words(message));
            return told.contains(in_words(message));
        };
        std::erase_if(result.warnings, [&](const Warning& warning) {
            return (warning.code == WarningCode::OutOfSight || warning.code == WarningCode::UnmatchedPattern) &&
                   is_old(warning.message);
        });
        if (result.error && is_old(result.error->message())) result.error.reset();
        told = std::move(standing);
        tell_problems_of(context_, result);
    }

private:
    const Context& context_;
    Zone zone_;
    std::map<std::string, std::set<std::string>> told_;  ///< by system
};

ExitCode run_watch(const Context& context, const CatalogFlags& flags) {
    CollectRequest request = collect_request(context, flags);
    const Duration poll = parse_duration(flags.poll.value_or("1m"), "--poll");
    if (poll < std::chrono::seconds(1)) throw Error(Fault::Usage, msg::poll_too_short());
    const std::string token = flags.listen ? listener_token(context) : "";
    const CatalogPorts ports = catalog_ports(context);
    const Alerts alerts(context, AlertSubject::Catalog);
    alerts.watch([&] { request.depth = prepare_warehouse(request, ports); });

    WatchPrinter printer(context, context.warehouse()->binding().value().zone);
    AlertRelay relay(alerts);
    const auto tell = [&](const SystemResult& result) {
        printer.print(result);
        relay.post(observe_system(alerts.job(), result));
    };
    CatalogWatch watch(request, ports, poll,
                       {tell,
                        [&](const std::string& system, const Message& message) {
                            context.console().warn(msg::about_table(system, message));
                        },
                        is_stop_asked});
    listen_for_stop();
    std::optional<HintListener> listener;
    if (flags.listen)
        listener.emplace(*flags.listen, token, [&](const std::string& system, const ChangeHint& hint) {
            return watch.add_hint(system, hint);
        });
    std::vector<std::string> names;
    for (const CatalogSystem& system : request.systems) names.push_back(system.name);
    context.note(msg::catalog_watching(listed(names)));
    if (listener) context.note(msg::catalog_listening(listener->address()));
    watch.run();
    return ExitCode::Done;
}

Command collect_command() {
    const auto flags = std::make_shared<CatalogFlags>();
    return {"collect",
            "Bring the catalog up to date with each system in the config file",
            "  gmsync catalog collect --dry-run            test the connections\n"
            "  gmsync catalog collect --system dw --full   describe all of one system again",
            {flags->system_option(),
             {"--full", "", "describe every table, not only those that seem changed", &flags->full},
             {"--jobs", "N", "collect this many systems at a time (default 4)", &flags->jobs},
             {"--accept-source", "", "take the tables that a system lacks at its new URL for dropped",
              &flags->accept_source},
             {"--dry-run", "", "only test the connections", &flags->dry_run}},
            [flags](Context& context) { return run_collect(context, *flags); }};
}

Command watch_command() {
    const auto flags = std::make_shared<CatalogFlags>();
    return {"watch",
            "Stay running, and apply each change to the catalog as it happens",
            "  gmsync catalog watch\n"
            "  gmsync catalog watch --poll 10s --listen 127.0.0.1:8470",
            {flags->system_option(),
             {"--poll", "DURATION", "how often to collect a system that has no change feed (default 1m)", &flags->poll},
             {"--listen", "HOST:PORT", "take hints at POST /changed; a bare port is on loopback", &flags->listen}},
            [flags](Context& context) { return run_watch(context, *flags); }};
}

}  // namespace

Command catalog_command() {
    std::vector<Command> subcommands = catalog_queries();
    subcommands.insert(subcommands.begin(), {collect_command(), watch_command()});
    return {.name = "catalog",
            .summary = "Keep what other systems hold, and how that changes: collect, watch, search, show, log, docs",
            .examples = "  gmsync catalog collect\n  gmsync catalog search 手机号",
            .subcommands = subcommands};
}

}  // namespace gmsync
