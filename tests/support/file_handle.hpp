#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace support {

/// The result of a system call, unless it is the -1 of failure.
inline int checked(int result, const char* call) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), call);
    return result;
}

/// Owns a file descriptor.
class FileHandle {
public:
    FileHandle() = default;
    explicit FileHandle(int number) : number_(number) {}
    FileHandle(FileHandle&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    FileHandle& operator=(FileHandle&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~FileHandle() {
        if (number_ >= 0) close(number_);
    }

    [[nodiscard]] int get() const { return number_; }

private:
    int number_ = -1;
};

}  // namespace support
