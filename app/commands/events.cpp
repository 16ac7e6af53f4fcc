#include <algorithm>

#include "app/arguments.hpp"
#include "app/commands/commands.hpp"
#include "app/context.hpp"
#include "app/stop_signal.hpp"
#include "engine/export/topic_reader.hpp"
#include "messages/arguments.hpp"
#include "messages/commands.hpp"
#include "messages/common.hpp"
#include "messages/export.hpp"
#include "report/event_lines.hpp"

namespace gmsync {
namespace {

struct EventsFlags {
    std::optional<std::string> table;
    std::optional<std::string> from;
    std::optional<std::string> consumer;
    bool follow = false;
};

ExitCode run_events(const Context& context, const EventsFlags& flags) {
    const Selection selection{.tables = {required_table(flags.table)}};
    // Those who know Kafka write 0 for the start.
    const auto from =
        flags.from ? std::optional(std::max<std::int64_t>(whole_number(*flags.from, "--from", 0), 1)) : std::nullopt;
    if (flags.consumer == "") throw Error(Fault::Usage, msg::flag_empty("--consumer"));
    const auto warehouse = context.existing_warehouse();
    const TableState state = choose_archived_tables(selection, warehouse->tables()).front();
    if (state.topic.rows != Topic::Rows::Current)
        context.note(msg::about_table(state.layout.table, msg::row_events_off(state.layout.table)));
    TopicReader reader(*warehouse, state.layout.table,
                       flags.consumer ? std::optional(Bookmark{ReaderKind::Consumer, *flags.consumer}) : std::nullopt,
                       from, context.lock_wait());
    const auto print = [&](const EventPage& page) {
        std::string lines;
        for (const Event& event : page.events)
            lines.append(event_text(event, page.spec, page.binding, page.schemas).json) += '\n';
        context.console().print(lines);
    };
    const auto catch_up = [&] {
        reader.catch_up(print, [&](const Message& message) { context.console().warn(message); });
    };
    if (flags.follow) {
        repeat_until_stopped(context.console(), catch_up);
    } else {
        catch_up();
    }
    return ExitCode::Done;
}

}  // namespace

Command events_command() {
    const auto flags = std::make_shared<EventsFlags>();
    return {"events",
            "Print a table's change events, one JSON object a line; needs no source",
            "  gmsync events --table user                        all of them, from the start\n"
            "  gmsync events --table user --consumer audit       those that `audit` has not had\n"
            "  gmsync events --table user --from 1200 --follow   from there on, as they come",
            {table_option(flags->table),
             {"--from", "OFFSET", "begin with the event of this offset", &flags->from},
             {"--consumer", "NAME", "begin where this consumer stopped, and remember where it stops", &flags->consumer},
             {"--follow", "", "stay running, and print new events", &flags->follow}},
            [flags](Context& context) { return run_events(context, *flags); }};
}

}  // namespace gmsync
