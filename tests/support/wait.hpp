#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <thread>

namespace support {

/// Returns as soon as `condition` holds. The limit only turns a hang into a failure that says what was awaited.
template <typename Condition>
void wait_until(const std::string& what, Condition condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("gave up waiting until " + what);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

}  // namespace support
