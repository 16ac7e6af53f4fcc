#include "app/stopping.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

#include "model/error.hpp"
#include "model/time.hpp"

namespace gmsync {
namespace {

std::atomic<bool> stop_asked = false;

}  // namespace

void listen_for_stop() {
    struct sigaction action {};
    action.sa_handler = [](int) { stop_asked = true; };
    action.sa_flags = SA_RESTART | SA_RESETHAND;
    for (const int number : {SIGTERM, SIGINT}) sigaction(number, &action, nullptr);
}

bool is_stop_asked() {
    return stop_asked;
}

void repeat_until_stopped(Console& console, const std::function<void()>& work) {
    using namespace std::chrono_literals;
    constexpr Duration usual_pause = 200ms;
    listen_for_stop();
    for (Duration pause = usual_pause; !stop_asked;) {
        try {
            work();
            pause = usual_pause;
        } catch (const Error& error) {
            if (error.fault() != Fault::Transient && error.fault() != Fault::Unreachable &&
                error.fault() != Fault::Locked)
                throw;
            pause = std::clamp<Duration>(2 * pause, 1s, 30s);
            console.warn(fmt::format("{}; trying again in {}", error.what(), describe(pause)));
        }
        for (Duration slept{0}; slept < pause && !stop_asked; slept += 50ms) std::this_thread::sleep_for(50ms);
    }
}

}  // namespace gmsync
