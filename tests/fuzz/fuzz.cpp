#include "fuzz.hpp"

#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <map>

namespace {

std::map<std::string, FuzzTarget>& fuzz_targets() {
    static std::map<std::string, FuzzTarget> targets;
    return targets;
}

}  // namespace

bool add_fuzz_target(const char* name, FuzzTarget target) {
    return fuzz_targets().emplace(name, target).second;
}

std::string_view take_line(std::string_view& input) {
    const std::string_view line = input.substr(0, input.find('\n'));
    input.remove_prefix(std::min(input.size(), line.size() + 1));
    return line;
}

std::filesystem::path as_file(std::string_view input) {
    namespace fs = std::filesystem;
    fs::path path = fs::temp_directory_path() / ("gmsync-fuzz-" + std::to_string(getpid())) / "input";
    fs::create_directory(path.parent_path());
    std::ofstream(path) << input;
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
    return path;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* name = std::getenv("GMSYNC_FUZZ_TARGET");
    static const FuzzTarget target = fuzz_targets().at(name == nullptr ? "" : name);
    try {
        target({reinterpret_cast<const char*>(data), size});
    } catch (const gmsync::Error& error) {
        require(error.fault() == gmsync::Fault::Usage);
    }
    return 0;
}
