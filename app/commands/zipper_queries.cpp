#include "app/commands/zipper_queries.hpp"

#include "app/arguments.hpp"
#include "app/context.hpp"
#include "config/input/typed_time.hpp"
#include "engine/history/archive_reader.hpp"
#include "engine/zipper/zipper.hpp"
#include "messages/arguments.hpp"
#include "messages/commands.hpp"
#include "messages/recovery.hpp"
#include "report/format/common_fields.hpp"
#include "report/zipper_report.hpp"

namespace gmsync {
namespace {

struct QueryFlags {
    std::optional<std::string> table;
    std::vector<std::string> matches;
    std::vector<std::string> key;
    std::optional<std::string> as_of;
    std::optional<std::string> from;
    std::optional<std::string> to;
    bool partial = false;
    bool csv = false;

    std::vector<Option> common_options() {
        return {table_option(table), match_option(matches), {"--csv", "", "print the result as CSV, for Excel", &csv}};
    }
    Option partial_option() { return {"--partial", "", "allow a time before the table's first run", &partial}; }
    [[nodiscard]] Coverage coverage() const { return partial ? Coverage::Partial : Coverage::Complete; }
};

/// The descriptors only add names to an answer, so a mistake in one must not refuse the question.
Descriptors descriptors_for_names(const Context& context) {
    try {
        return context.descriptors();
    } catch (const Error& error) {
        context.console().warn(error.message());
        return {};
    }
}

/// `show`, `log` and `diff` all open the same things, and give the same warnings.
struct QuerySession {
    QuerySession(const Context& command_context, const QueryFlags& flags)
        : context(command_context),
          out(context.output(flags.csv)),
          warehouse(context.existing_warehouse()),
          for_names(context.existing_warehouse()),
          archive(*warehouse, *for_names, descriptors_for_names(context)),
          query(*warehouse, required_table(flags.table), parse_matches(flags.matches)) {
        if (layout().zipper != ZipperState::Paused) return;
        context.console().warn(msg::zipper_is_off(layout().table));
    }

    [[nodiscard]] const Layout& layout() const { return query.state().layout; }

    RowNamer namer() {
        return [this, table = archive.choose({.tables = {layout().table}}).at(0)](HistoryRecord& record) {
            record.table = table;
            archive.names().add_names(record);
        };
    }

    void warn_if_not_covered(WallTime time) const {
        for (const Pause& pause : query.state().zipper_pauses) {
            if (!pause.end || !pause.covers(time)) continue;
            context.console().warn(
                pause.was_lost ? msg::versions_were_lost(layout().table, to_the_second(pause.start),
                                                         to_the_second(*pause.end), to_the_second(time))
                               : msg::zipper_was_off(layout().table, to_the_second(time), to_the_second(pause.start)));
        }
        const auto known_from = std::max(query.state().zipper_since, layout().horizon);
        if (time >= known_from) return;
        context.console().warn(known_from == layout().horizon ? msg::partial_before_horizon(layout().table)
                                                              : msg::partial_before_first_run(layout().table));
    }

    const Context& context;
    Output out;
    std::unique_ptr<Warehouse> warehouse;
    std::unique_ptr<Warehouse> for_names;
    ArchiveReader archive;
    ZipperQuery query;
};

Command show_command() {
    const auto flags = std::make_shared<QueryFlags>();
    const auto run = [flags](Context& context) {
        const TypedTime typed = parse_typed_time(flags->as_of.value_or("now"), "--as-of");
        QuerySession session(context, *flags);
        const WallTime time = session.query.resolve(typed, flags->coverage());
        session.warn_if_not_covered(time);
        ShowReport report(session.out, session.query.state(), session.query.zone(), time, session.namer());
        session.query.show(time, [&](const Version& version) { report.add(version); });
        report.finish();
        return ExitCode::Done;
    };
    return {"show", "Print a table as it was",
            "  gmsync zipper show --table user_group_rel --as-of 2026-03-01 --match ug_id=a1b2\n"
            "  gmsync zipper show --table user --as-of 'yesterday 9:00' --csv > users.csv",
            flags->common_options() +
                std::vector<Option>{
                    {"--as-of", "TIME", "when; a bare date is as that day ended (default now)", &flags->as_of},
                    flags->partial_option()},
            run};
}

Command log_command() {
    const auto flags = std::make_shared<QueryFlags>();
    const auto run = [flags](Context& context) {
        if (flags->key.empty() && flags->matches.empty()) {
            throw Error(Fault::Usage, msg::log_needs_row());
        }
        QuerySession session(context, *flags);
        if (!flags->key.empty()) session.query.choose_key(flags->key);
        if (const auto horizon = session.layout().horizon; horizon > session.query.state().zipper_since) {
            context.console().warn(msg::versions_were_pruned(session.layout().table, format_time(*horizon)));
        }
        LogReport report(session.out, session.layout(), session.query.zone(), session.namer());
        session.query.log([&](const StoryEntry& entry) { report.add(entry); });
        report.finish();
        return ExitCode::Done;
    };
    return {"log", "Print one row's versions, and what changed in each",
            "  gmsync zipper log --table card --key c7f3\n"
            "  gmsync zipper log --table user_group_rel --key a1b2 u042\n"
            "  gmsync zipper log --table user --match login_id=zhang",
            flags->common_options() +
                std::vector<Option>{{"--key", "VALUE...", "a value for each column of the key", &flags->key}},
            run};
}

Command diff_command() {
    const auto flags = std::make_shared<QueryFlags>();
    const auto run = [flags](Context& context) {
        const TypedTime typed_from = parse_typed_time(required(flags->from, "--from", msg::give_time()), "--from");
        const TypedTime typed_to = parse_typed_time(flags->to.value_or("now"), "--to");
        QuerySession session(context, *flags);
        const WallTime from = session.query.resolve(typed_from, flags->coverage());
        const WallTime to = session.query.resolve(typed_to, flags->coverage());
        if (from > to) {
            const auto& refusal = flags->to ? msg::from_is_after_to : msg::from_is_after_now;
            throw Error(Fault::Usage,
                        refusal(to_the_second(from), to_the_second(to)).with_advice(msg::bare_date_is_its_end()));
        }
        session.warn_if_not_covered(from);
        session.warn_if_not_covered(to);
        DiffReport report(session.out, session.query.state(), session.query.zone(), from, to, session.namer());
        session.query.diff(from, to, [&](const RowDifference& difference) { report.add(difference); });
        report.finish();
        return ExitCode::Done;
    };
    return {"diff", "Print what was added, changed and removed between two times",
            "  gmsync zipper diff --table resource_role_rel --from 2026-02-28 --to 2026-03-31\n"
            "  gmsync zipper diff --table card --from yesterday",
            flags->common_options() +
                std::vector<Option>{
                    {"--from", "TIME", "the earlier time (required); a bare date is as that day ended", &flags->from},
                    {"--to", "TIME", "the later time (default now)", &flags->to},
                    flags->partial_option()},
            run};
}

}  // namespace

std::vector<Command> zipper_queries() {
    return {show_command(), log_command(), diff_command()};
}

}  // namespace gmsync
