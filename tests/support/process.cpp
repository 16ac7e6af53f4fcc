#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <grp.h>
#include <pwd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <termios.h>

#include <array>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "support/wait.hpp"

namespace support {
namespace {

constexpr int could_not_start = 127;

struct User {
    uid_t id;
    gid_t group;
};

std::string search_path() {
    const char* inherited = std::getenv("PATH");
    return std::string(inherited != nullptr ? inherited : "/usr/bin:/bin") + ":/usr/sbin:/usr/local/sbin";
}

std::optional<User> user_for(const Command& command) {
    if (!command.unprivileged || geteuid() != 0) return std::nullopt;
    const passwd* nobody = getpwnam("nobody");
    if (nobody == nullptr) throw std::runtime_error("under root the tests need a user called nobody");
    checked(chown(command.folder.c_str(), nobody->pw_uid, nobody->pw_gid), "chown");
    return User{nobody->pw_uid, nobody->pw_gid};
}

std::vector<char*> null_terminated(Strings& strings) {
    std::vector<char*> pointers;
    for (auto& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// The program's side of a terminal. It is raw, so that every carriage return read is one that the program wrote.
FileHandle open_far_side(const FileHandle& terminal) {
    checked(unlockpt(terminal.get()), "unlockpt");
    FileHandle side(checked(open(ptsname(terminal.get()), O_RDWR | O_NOCTTY | O_CLOEXEC), "open terminal"));
    termios mode{};
    checked(tcgetattr(side.get(), &mode), "tcgetattr");
    cfmakeraw(&mode);
    checked(tcsetattr(side.get(), TCSANOW, &mode), "tcsetattr");
    const winsize size{.ws_row = 24, .ws_col = 100};
    checked(ioctl(side.get(), TIOCSWINSZ, &size), "set terminal size");
    return side;
}

/// What can be read without waiting.
std::string read_available(const FileHandle& file) {
    std::string text;
    std::array<char, 4096> block{};
    for (ssize_t size = 0; (size = read(file.get(), block.data(), block.size())) > 0;) text.append(block.data(), size);
    return text;
}

std::string read_from_start(const FileHandle& file) {
    lseek(file.get(), 0, SEEK_SET);
    return read_available(file);
}

/// Runs between fork and exec, where other threads' locks may be held: nothing here may allocate.
bool prepare_child(const Command& command, const std::optional<User>& user, int out, int err) {
    if (dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) < 0) return false;
    if (dup2(out, STDOUT_FILENO) < 0 || dup2(err, STDERR_FILENO) < 0) return false;
    closefrom(STDERR_FILENO + 1);
    // The database clients ignore SIGPIPE, and a shell ignores SIGINT for background jobs; exec would pass that on.
    for (const int number : {SIGPIPE, SIGINT}) std::signal(number, SIG_DFL);
    if (command.file_limit) {
        const rlimit limit{*command.file_limit, *command.file_limit};
        std::signal(SIGXFSZ, SIG_IGN);
        if (setrlimit(RLIMIT_FSIZE, &limit) < 0) return false;
    }
    if (user && (setgroups(0, nullptr) < 0 || setgid(user->group) < 0 || setuid(user->id) < 0)) return false;
    // Last, because a change of user clears it.
    return chdir(command.folder.c_str()) == 0 && prctl(PR_SET_PDEATHSIG, command.stop_signal) == 0;
}

}  // namespace

Strings operator+(Strings first, const Strings& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Process::Process(const Command& command)
    : program_(command.words.at(0)),
      stop_signal_(command.stop_signal),
      out_(checked(memfd_create("out", MFD_CLOEXEC), "memfd_create")) {
    if (access(program_.c_str(), X_OK) != 0) throw std::runtime_error(program_ + " is not there to be run");
    if (command.terminal) {
        terminal_ = FileHandle(checked(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC), "posix_openpt"));
        err_ = open_far_side(terminal_);
    } else {
        err_ = FileHandle(checked(memfd_create("err", MFD_CLOEXEC), "memfd_create"));
    }

    Strings words = command.words;
    Strings variables{"PATH=" + search_path()};
    for (const auto& [name, value] : command.environment) variables.push_back(fmt::format("{}={}", name, value));
    const auto arguments = null_terminated(words);
    const auto environment = null_terminated(variables);
    const auto user = user_for(command);
    const pid_t parent = getpid();

    id_ = checked(fork(), "fork");
    if (id_ == 0) {
        if (prepare_child(command, user, out_.get(), err_.get()) && getppid() == parent) {
            execve(arguments[0], arguments.data(), environment.data());
        }
        _exit(could_not_start);
    }
}

Process::~Process() {
    if (ended_) return;
    kill(id_, stop_signal_);
    waitpid(id_, nullptr, 0);
}

void Process::signal(int number) {
    // Once it has been waited for, its id may be another process's.
    if (!ended_) checked(kill(id_, number), "kill");
}

bool Process::running() {
    if (ended_) return false;
    int status = 0;
    rusage usage{};
    const bool over = checked(wait4(id_, &status, WNOHANG, &usage), "wait4") != 0;
    const bool on_terminal = terminal_.get() >= 0;
    if (on_terminal) terminal_text_ += read_available(terminal_);
    if (over) {
        ended_ = Outcome{.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                         .out = read_from_start(out_),
                         .err = on_terminal ? terminal_text_ : read_from_start(err_),
                         .peak_rss_bytes = usage.ru_maxrss * 1024};
    }
    return !over;
}

Outcome Process::wait() {
    wait_until(program_ + " ends", [this] { return !running(); });
    return ended_.value();
}

void run_or_throw(const Command& command) {
    const Outcome outcome = Process(command).wait();
    if (outcome.exit_code == 0) return;
    throw std::runtime_error(fmt::format("{} ended with {}:\n{}{}", fmt::join(command.words, " "), outcome.exit_code,
                                         outcome.out, outcome.err));
}

std::filesystem::path find_program(const std::string& name) {
    std::istringstream folders(search_path());
    for (std::string folder; std::getline(folders, folder, ':');) {
        auto candidate = std::filesystem::path(folder) / name;
        if (access(candidate.c_str(), X_OK) == 0) return candidate;
    }
    throw std::runtime_error(name + " is not installed; run scripts/setup test");
}

}  // namespace support
