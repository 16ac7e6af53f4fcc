#include "app/commands/catalog.hpp"
#include "app/context.hpp"
#include "app/page_file.hpp"
#include "config/input/typed_text.hpp"
#include "config/input/typed_time.hpp"
#include "config/settings/catalog_systems.hpp"
#include "engine/catalog/catalog_reader.hpp"
#include "messages/arguments.hpp"
#include "messages/catalog_commands.hpp"
#include "messages/wording.hpp"
#include "report/catalog/catalog_report.hpp"

namespace gmsync {
namespace {

struct CatalogQueryFlags {
    std::optional<std::string> word;
    std::optional<std::string> time;
    std::optional<std::string> to;
    std::optional<std::string> html;
    std::optional<std::string> title;
    bool check = false;

    [[nodiscard]] std::string required_word(const Message& refusal) const {
        std::string given(trim(word.value_or("")));
        if (given.empty()) throw Error(Fault::Usage, refusal);
        return given;
    }
};

struct OpenCatalog {
    explicit OpenCatalog(const Context& context)
        : console(context.console()), warehouse(context.warehouse()), reader(*warehouse, configured_systems(context)) {}

    void tell_warnings() const {
        for (const Warning& warning : reader.warnings()) console.warn(warning.message);
    }

    Console& console;
    std::unique_ptr<Warehouse> warehouse;
    CatalogReader reader;
};

Command catalog_search_command() {
    const auto flags = std::make_shared<CatalogQueryFlags>();
    const auto run = [flags](Context& context) {
        const std::string text = flags->required_word(msg::search_needs_text());
        OpenCatalog catalog(context);
        const std::vector<SearchHit> hits = catalog.reader.search(text);
        catalog.tell_warnings();
        Output out = context.output(false);
        if (out.form() == Form::Json) {
            context.console().print(search_json(hits, catalog.reader.warnings()));
        } else {
            write_search(out, hits, Console::width());
        }
        return ExitCode::Done;
    };
    return {"search",
            "Find tables by their names, columns and comments",
            "  gmsync catalog search 手机号\n  gmsync catalog search 'order*id'",
            {{"TEXT", "TEXT", "a part of a name or a comment, in any letter case (required)", &flags->word}},
            run};
}

Command catalog_show_command() {
    const auto flags = std::make_shared<CatalogQueryFlags>();
    const auto run = [flags](Context& context) {
        const std::string name = flags->required_word(msg::show_needs_name());
        OpenCatalog catalog(context);
        const auto as_of =
            flags->time
                ? std::optional(parse_typed_time(*flags->time, "--as-of").end(catalog.reader.zone(), host_now()))
                : std::nullopt;
        const ShownTable shown = catalog.reader.show(name, as_of);
        catalog.tell_warnings();
        context.console().print(context.flags().json ? shown_table_json(shown, catalog.reader.warnings())
                                                     : shown_table_text(shown));
        return ExitCode::Done;
    };
    return {"show",
            "Print a table's structure, as it is or as it was",
            "  gmsync catalog show dw.ods.orders\n  gmsync catalog show orders --as-of 2026-03-01",
            {{"NAME", "NAME", "SYSTEM.DATABASE.TABLE, or as much of its end as is unique (required)", &flags->word},
             {"--as-of", "TIME", "its structure then; a bare date is as that day ended", &flags->time}},
            run};
}

Command catalog_log_command() {
    const auto flags = std::make_shared<CatalogQueryFlags>();
    const auto run = [flags](Context& context) {
        OpenCatalog catalog(context);
        const Zone& zone = catalog.reader.zone();
        const WallTime from =
            flags->time ? parse_typed_time(*flags->time, "--from").start(zone, host_now()) : WallTime::min();
        const WallTime to = flags->to ? parse_typed_time(*flags->to, "--to").end(zone, host_now()) : WallTime::max();
        if (from > to) throw Error(Fault::Usage, msg::from_is_after_to(to_the_second(from), to_the_second(to)));
        std::vector<CatalogEvent> events = catalog.reader.log(flags->word, {from, to});
        catalog.tell_warnings();
        const bool may_lack_changes =
            std::ranges::count(catalog.reader.warnings(), WarningCode::Stale, &Warning::code) > 0;
        const bool fails_check =
            flags->check && (may_lack_changes || std::ranges::any_of(events, &CatalogEvent::is_breaking));
        if (flags->check && context.flags().quiet)
            std::erase_if(events, [](const CatalogEvent& event) { return !event.is_breaking(); });
        const ExitCode outcome = fails_check ? ExitCode::CheckFailed : ExitCode::Done;
        context.present(
            outcome, [&] { return log_text(events, zone); },
            [&] { return log_json(events, zone, catalog.reader.warnings()); });
        return outcome;
    };
    return {"log",
            "Print what has changed, and mark what may break a reader",
            "  gmsync catalog log dw.ods.orders\n  gmsync catalog log bi --from yesterday --check",
            {{"NAME", "NAME", "only this system, database or table; * is a wildcard", &flags->word},
             {"--from", "TIME", "from this time on; a bare date is its start", &flags->time},
             {"--to", "TIME", "up to this time; a bare date is its end (default now)", &flags->to},
             {"--check", "", "exit 3 if a change is breaking, or a system was not collected", &flags->check}},
            run};
}

Command catalog_docs_command() {
    const auto flags = std::make_shared<CatalogQueryFlags>();
    const auto run = [flags](Context& context) {
        if (!flags->html) throw Error(Fault::Usage, msg::docs_need_file());
        OpenCatalog catalog(context);
        const std::vector<TableStory> tables = catalog.reader.stories();
        catalog.tell_warnings();
        write_page(context, *flags->html,
                   dictionary_html(tables, flags->title.value_or(tr("Data dictionary")), catalog.reader.collected_at(),
                                   catalog.reader.zone(), catalog.reader.warnings()));
        context.present(
            ExitCode::Done, [] { return std::string(); },
            [&] {
                return json_document({{"file", *flags->html}, {"tables", std::ssize(tables)}});
            });
        return ExitCode::Done;
    };
    return {"docs",
            "Write a searchable data dictionary, with each table's timeline",
            "  gmsync catalog docs --html dictionary.html",
            {{"--html", "FILE", "the page to write (required)", &flags->html},
             {"--title", "TEXT", "the page's title, such as the customer's name", &flags->title}},
            run};
}

}  // namespace

std::set<std::string> configured_systems(const Context& context) {
    const std::optional<CatalogSetting>& setting = context.settings().catalog;
    return setting ? catalog_system_names(setting->systems) : std::set<std::string>();
}

std::vector<Command> catalog_queries() {
    return {catalog_search_command(), catalog_show_command(), catalog_log_command(), catalog_docs_command()};
}

}  // namespace gmsync
