#include <csignal>

#include "app/command_line.hpp"
#include "app/context.hpp"

namespace gmsync {
namespace {

ExitCode run(int count, const char* const* arguments, Console& console) {
    GlobalFlags flags;
    const Command root{
        .name = "gmsync",
        .summary =
            "Archives the tables of Guandata BI's metadata database, or of any other, before they change or are "
            "purged.",
        .examples =
            "  gmsync init\n"
            "  export GMSYNC_SOURCE=mysql://gmsync@db1:3306/guandata GMSYNC_SOURCE_PASSWORD=...\n"
            "  gmsync sync --warehouse sqlite:archive.db\n"
            "  gmsync sync --help\n"
            "\n"
            "Exit codes: 0 done; 1 a server or a table failed; 2 wrong usage, setting or descriptor;\n"
            "3 a check found something; 4 another run held a table for too long.",
        .options = flags.options(),
        .subcommands = {init_command(), sync_command(), inspect_command(), retention_report_command(), zipper_command(),
                        verify_command(), status_command(), archive_command(), follow_command(), events_command(),
                        export_command()},
    };
    const Command* command = parse_command_line(root, count, arguments);
    if (command == nullptr) return ExitCode::Done;
    Context context(flags, console, command->settings);
    return command->run(context);
}

ExitCode exit_code_of(const std::exception& failure) {
    const auto* error = dynamic_cast<const Error*>(&failure);
    if (error != nullptr && error->fault() == Fault::Usage) return ExitCode::Usage;
    return error != nullptr && error->fault() == Fault::Locked ? ExitCode::Locked : ExitCode::Failed;
}

}  // namespace
}  // namespace gmsync

int main(int count, char** arguments) {
    // A cut connection or a file size limit is an error to report. Other signals simply end the process: every
    // write is in a transaction, so there is nothing to tidy up.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    gmsync::Console console;
    try {
        return static_cast<int>(gmsync::run(count, arguments, console));
    } catch (const std::exception& failure) {
        console.error(failure.what());
        return static_cast<int>(gmsync::exit_code_of(failure));
    }
}
