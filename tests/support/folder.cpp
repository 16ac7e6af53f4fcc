#include "support/folder.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <stdexcept>

#include "support/file_handle.hpp"

namespace support {
namespace {

namespace fs = std::filesystem;

/// The folder above all of this process's. A crash runs no destructor, so a janitor process waits for our end of a
/// pipe to close, gives the servers a second to die, and removes what is left.
class Root {
public:
    Root() : path_(fs::temp_directory_path() / "gmsync-test-XXXXXX") {
        checked(mkdtemp(path_.data()) == nullptr ? -1 : 0, "mkdtemp");
        // A server that runs as another user must get through to its own folder.
        fs::permissions(path_, fs::perms::others_exec, fs::perm_options::add);

        std::array<int, 2> ends{};
        checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
        const FileHandle watched(ends[0]);
        lifeline_ = FileHandle(ends[1]);
        janitor_ = checked(fork(), "fork");
        if (janitor_ == 0) {
            setsid();
            dup2(watched.get(), STDIN_FILENO);
            closefrom(STDOUT_FILENO);
            execl("/bin/sh", "sh", "-c", R"(read -r _; sleep 1; rm -rf -- "$0")", path_.c_str(), nullptr);
            _exit(127);
        }
    }

    ~Root() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
        kill(janitor_, SIGKILL);
        waitpid(janitor_, nullptr, 0);
    }

    Root(const Root&) = delete;
    Root& operator=(const Root&) = delete;

    fs::path next_folder() { return fs::path(path_) / std::to_string(++folders_); }

private:
    std::string path_;
    FileHandle lifeline_;
    pid_t janitor_ = 0;
    int folders_ = 0;
};

}  // namespace

TempFolder::TempFolder() {
    static Root root;
    path_ = root.next_folder();
    fs::create_directory(path_);
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

void write_file(const fs::path& path, std::string_view content) {
    fs::create_directories(path.parent_path());
    std::ofstream file(path, std::ios::binary);
    if (!(file << content << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

std::string read_file(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path.string());
    return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<std::string> names_in(const fs::path& folder) {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
    std::sort(names.begin(), names.end());
    return names;
}

}  // namespace support
