#pragma once

#include "engine/common/clocks.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// A running `follow` holds this lock for each of its tables, which tells `sync` and `status` that it is alive.
inline std::string follow_lock_name(const std::string& table) {
    return "follow " + table;
}

/// Tells whether another process is following the table.
inline bool is_followed(const TableState& state, Warehouse& warehouse) {
    return state.checkpoint.log && warehouse.locks().is_locked_by_another(follow_lock_name(state.layout.table));
}

/// A collection holds this lock, so that an older description is not stored over a newer one.
inline std::string catalog_lock_name(const std::string& system) {
    return "catalog " + system;
}

/// An export holds this lock, so that only one at a time writes to a destination.
inline std::string export_lock_name(const std::string& destination) {
    return "export to " + destination;
}

/// Keeps trying for as long as `keep_waiting(waited)` is true, and returns whether it got the lock.
inline bool wait_for_lock(AdvisoryLocks& locks, const std::string& name,
                          const std::function<bool(Duration)>& keep_waiting, Clock& clock = host_clock()) {
    for (const SteadyTime began = clock.now(); !locks.try_lock(name);) {
        if (!keep_waiting(clock.now() - began)) return false;
        clock.sleep(std::chrono::milliseconds(50));
    }
    return true;
}

}  // namespace gmsync
