#pragma once

#include <mutex>

#include "engine/catalog/collect.hpp"
#include "policy/catalog/pending_hints.hpp"

namespace gmsync {

/// These are called from the systems' threads: the first two one at a time, and should_stop() by all at once.
struct WatchObserver {
    std::function<void(const SystemResult& result)> on_result;
    std::function<void(const std::string& system, const Message&)> on_warning;
    std::function<bool()> should_stop;
};

/// Keeps the catalog up to date, with a thread for each system, so that a slow one holds up no other.
class CatalogWatch {
public:
    /// A system without a feed is collected after every `poll`.
    CatalogWatch(const CollectRequest& request, const CatalogPorts& ports, Duration poll, WatchObserver observer);

    /// Any thread may call this. It returns false for a system that is not watched.
    bool add_hint(const std::string& system, const ChangeHint& hint);
    /// Returns once it is told to stop.
    void run();

private:
    class SystemWatch;

    const CollectRequest& request_;
    const CatalogPorts& ports_;
    Duration poll_;
    WatchObserver observer_;
    std::mutex observer_mutex_;
    std::mutex hints_mutex_;
    std::map<std::string, PendingHints> pending_;  ///< by system
};

}  // namespace gmsync
