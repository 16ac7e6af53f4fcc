#include "engine/follow.hpp"

#include <utility>

#include "app/outcome.hpp"
#include "app/registry.hpp"
#include "app/stopping.hpp"
#include "app/sync_run.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

ExitCode run_follow(const Context& context, const SyncFlags& flags) {
    const SyncRequest request = flags.request(context);
    const auto log = open_change_log(context.source_endpoint(), context.trace("log"));
    const auto note = [&](const std::string& message) {
        if (!context.flags().quiet) context.console().note(message);
    };
    const auto tell_result = [&](const TableResult& result) {
        tell_problems<TableResult>(context, {&result, 1});
        const RowCounts& counts = result.counts;
        if (result.mode == Mode::First) note(result.table + ": loaded " + count_of(counts.inserted, "row"));
        if (result.mode != Mode::Full || counts.inserted + counts.updated + counts.gone == 0) return;
        note(fmt::format("{}: compared whole; {} inserted, {} updated, {} gone", result.table,
                         with_commas(counts.inserted), with_commas(counts.updated), with_commas(counts.gone)));
    };
    const auto tell_following = [&](std::size_t tables) {
        note(fmt::format("following {} of {}", count_of(static_cast<std::int64_t>(tables), "table"),
                         address_of(context.source_endpoint())));
    };
    // A slip in one file must not stop every table.
    std::vector<TableSpec> descriptors = request.descriptors;
    std::string last_slip;
    const auto read_descriptors = [&] {
        try {
            descriptors = context.descriptors();
        } catch (const Error& error) {
            if (std::exchange(last_slip, error.what()) != error.what())
                context.console().warn(last_slip + "; going on with the descriptors as they were");
        }
        return descriptors;
    };
    listen_for_stop();
    const std::vector<TableResult> tables =
        follow(request, {sync_ports(context), *log, read_descriptors, is_stop_asked, tell_result,
                         [&](const std::string& message) { context.console().warn(message); }, tell_following});
    // Failures were told as they happened. Being told to stop is none.
    return present_sync(context,
                        {tables, SyncReport::Subject::Rows, false, tables.empty() ? 0 : tables.front().seconds},
                        ExitCode::Done);
}

}  // namespace

Command follow_command() {
    const auto flags = std::make_shared<SyncFlags>();
    return {"follow", "Stay running, and apply each change from the source's binlog",
            "  gmsync follow                       every described table, until SIGTERM or Ctrl-C\n"
            "  gmsync follow --table user,card --quiet",
            flags->selection.options() +
                std::vector<Option>{
                    {"--accept-deletes", "", "let a comparison shrink a table to under half", &flags->accept_deletes},
                    rows_per_second_option(flags->max_rows_per_second)},
            [flags](Context& context) { return run_follow(context, *flags); }};
}

}  // namespace gmsync
