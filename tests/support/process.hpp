#pragma once

#include <sys/types.h>

#include <csignal>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/file_handle.hpp"

namespace support {

using Strings = std::vector<std::string>;

Strings operator+(Strings first, const Strings& second);

struct Command {
    Strings words;                                   ///< the first is the program's path
    std::map<std::string, std::string> environment;  ///< all of it but PATH: nothing is inherited
    std::filesystem::path folder = "/";
    bool unprivileged = false;              ///< under root, run as `nobody`, who is given the folder
    bool terminal = false;                  ///< standard error is a pseudo-terminal
    std::optional<std::size_t> file_limit;  ///< writing past this many bytes of a file fails, as on a full disk
    int stop_signal = SIGKILL;              ///< sent if the test ends or dies first
};

struct Outcome {
    int exit_code = 0;  ///< 128 plus the signal, if one ended it
    std::string out;
    std::string err;
    std::int64_t peak_rss_bytes = 0;  ///< an upper bound: the kernel starts it at the test's own size
};

/// A child that never outlives this object, or the thread that started it.
class Process {
public:
    explicit Process(const Command& command);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    void signal(int number);
    [[nodiscard]] bool running();
    /// Throws if it has not ended within the limit of wait_until().
    Outcome wait();

private:
    std::string program_;
    int stop_signal_;
    FileHandle out_;
    FileHandle err_;
    FileHandle terminal_;
    std::string terminal_text_;
    pid_t id_ = 0;
    std::optional<Outcome> ended_;
};

/// Runs a helper program to its end, and throws with its output if it fails.
void run_or_throw(const Command& command);

/// Looks in PATH, and in the sbin folders that an ordinary user's PATH lacks.
std::filesystem::path find_program(const std::string& name);

}  // namespace support
