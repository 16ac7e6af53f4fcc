#include <csignal>

#include "app/command_line.hpp"
#include "app/context.hpp"
#include "app/program.hpp"
#include "app/registry.hpp"
#include "config/settings/language_choice.hpp"
#include "engine/common/table_guard.hpp"
#include "messages/wording.hpp"

namespace gmsync {
namespace {

ExitCode run(int count, const char* const* arguments, Console& console) {
    speak(choose_language({peek_option("--lang", count, arguments), peek_option("--config", count, arguments)},
                          Surroundings::of_this_process()));
    GlobalFlags flags;
    const Command root = program(flags.options());
    const Command* command = parse_command_line(root, count, arguments);
    if (command == nullptr) return ExitCode::Done;
    Context context(flags, console, command->settings);
    return command->run(context);
}

int tell_failure(const Error& error, Console& console) {
    console.error(error.message());
    if (error.fault() == Fault::Usage) return static_cast<int>(ExitCode::Usage);
    return static_cast<int>(error.fault() == Fault::Locked ? ExitCode::Locked : ExitCode::Failed);
}

}  // namespace
}  // namespace gmsync

int main(int count, char** arguments) {
    // A cut connection or a file size limit is an error to report. Other signals simply end the process: every
    // write is in a transaction, so there is nothing to tidy up.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    gmsync::ignore_session_variables();
    gmsync::Console console;
    try {
        return static_cast<int>(gmsync::run(count, arguments, console));
    } catch (const gmsync::Error& error) {
        return gmsync::tell_failure(error, console);
    } catch (const std::exception& surprise) {
        return gmsync::tell_failure(gmsync::unforeseen(surprise), console);
    }
}
