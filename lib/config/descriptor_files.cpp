#include "config/descriptor_files.hpp"

#include <cerrno>
#include <cstdio>

#include "config/descriptors.hpp"
#include "model/error.hpp"

namespace gmsync {

bool write_new_descriptor(const std::filesystem::path& folder, const TableSpec& spec) {
    const std::filesystem::path path = folder / (spec.name + ".json");
    const auto failure = [&](int code) {
        return Error(Fault::Failed, "cannot write {}: {}; give a folder that you can write to", path.string(),
                     std::generic_category().message(code));
    };
    std::error_code problem;
    std::filesystem::create_directories(folder, problem);
    if (problem) throw failure(problem.value());
    std::FILE* file = std::fopen(path.c_str(), "wx");
    if (file == nullptr && errno == EEXIST) return false;
    if (file == nullptr) throw failure(errno);

    const bool written = std::fputs(format_descriptor(spec).c_str(), file) >= 0;
    if (std::fclose(file) == 0 && written) return true;
    // Half a descriptor would stop every later run.
    const int code = errno;
    std::filesystem::remove(path, problem);
    throw failure(code);
}

}  // namespace gmsync
