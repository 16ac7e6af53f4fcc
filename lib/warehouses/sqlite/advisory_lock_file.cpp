#include "warehouses/sqlite/advisory_lock_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "messages/warehouses.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync::sqlite {
namespace {

struct flock byte_of(const std::string& name) {
    return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = std::stoll(short_hash(name), nullptr, 16), .l_len = 1};
}

/// Linux before 3.15 has only locks that belong to the whole process, which will do as long as it opens the file once.
bool control_lock(int file, int command, int older_command, struct flock& lock) {
    return fcntl(file, command, &lock) == 0 || (errno == EINVAL && fcntl(file, older_command, &lock) == 0);
}

}  // namespace

AdvisoryLockFile::~AdvisoryLockFile() {
    if (file_ >= 0) close(file_);
}

bool AdvisoryLockFile::open_file(int flags) {
    if (file_ >= 0) close(file_);
    std::error_code ignored;
    file_ = open((std::filesystem::canonical(path_, ignored).string() + "-claims").c_str(), flags | O_CLOEXEC,
                 S_IRUSR | S_IWUSR);
    return file_ >= 0;
}

bool AdvisoryLockFile::take(const std::string& name) {
    can_lock_ = can_lock_ || open_file(O_RDWR | O_CREAT);
    struct flock lock = byte_of(name);
    if (can_lock_ && control_lock(file_, F_OFD_SETLK, F_SETLK, lock)) return true;
    if (can_lock_ && errno == EAGAIN) return false;
    throw Error(Fault::Failed, msg::cannot_lock_file(path_.string(), std::generic_category().message(errno)));
}

bool AdvisoryLockFile::is_taken_by_another(const std::string& name) {
    struct flock lock = byte_of(name);
    return (file_ >= 0 || open_file(O_RDONLY)) && control_lock(file_, F_OFD_GETLK, F_GETLK, lock) &&
           lock.l_type != F_UNLCK;
}

}  // namespace gmsync::sqlite
