#include "engine/catalog/watch.hpp"

#include <atomic>
#include <future>

#include "engine/common/table_guard.hpp"
#include "messages/catalog_commands.hpp"
#include "policy/backoff.hpp"

namespace gmsync {
namespace {

/// A feed may lose a hint, so even a system that has one is collected this often.
constexpr Duration backstop_period = std::chrono::hours(1);
constexpr Duration first_retry_pause = std::chrono::seconds(2);
constexpr Duration watch_step = std::chrono::milliseconds(50);

}  // namespace

class CatalogWatch::SystemWatch {
public:
    SystemWatch(CatalogWatch& watch, const CatalogSystem& system)
        : watch_(watch), system_(system), catalog_(watch.ports_.catalog(system)) {}

    void run() {
        while (!watch_.observer_.should_stop()) {
            read_feed();
            const SteadyTime now = host_clock().now();
            if (now >= next_collection_) {
                collect_all();
            } else if (!is_failing_) {
                collect_hinted(now);
            }
        }
    }

private:
    void read_feed() {
        if (!feed_) return host_clock().sleep(watch_step);
        const auto error = TableGuard().attempt([&] {
            for (const ChangeHint& hint : feed_->next(watch_step)) watch_.add_hint(system_.name, hint);
        });
        if (!error) return;
        // What happens until the feed is open again is found by the collection that follows its opening.
        feed_.reset();
        next_collection_ = host_clock().now() + first_retry_pause;
    }

    void collect_all() {
        const auto feed_error = feed_ ? std::nullopt : TableGuard().attempt([&] { feed_ = catalog_->open_feed(); });
        const bool is_sound = collect(std::array{ChangeHint()});
        if (is_sound)
            next_collection_ = host_clock().now() + (feed_ ? std::max(backstop_period, watch_.poll_) : watch_.poll_);
        if (!feed_error || !is_sound || std::exchange(has_told_of_feed_, true)) return;
        const std::lock_guard lock(watch_.observer_mutex_);
        watch_.observer_.on_warning(system_.name, msg::feed_unusable(watch_.poll_, feed_error->message()));
    }

    void collect_hinted(SteadyTime now) {
        std::unique_lock lock(watch_.hints_mutex_);
        const std::vector<ChangeHint> due = watch_.pending_.at(system_.name).take_due(now);
        lock.unlock();
        if (!due.empty()) collect(due);
    }

    /// After a failure all of the system is collected again, so the hints need not be kept.
    bool collect(std::span<const ChangeHint> hints) {
        const SystemResult result = collect_system(system_, *catalog_, hints, request_, watch_.ports_);
        is_failing_ = result.error && may_pass(*result.error);
        if (result.error) {
            next_collection_ = host_clock().now() + backoff_.next();
        } else if (result.is_whole) {
            backoff_.reset();
            request_.depth = Depth::Changed;
        }
        const std::lock_guard lock(watch_.observer_mutex_);
        watch_.observer_.on_result(result);
        return !result.error;
    }

    CatalogWatch& watch_;
    CollectRequest request_ = watch_.request_;
    const CatalogSystem& system_;
    std::unique_ptr<Catalog> catalog_;
    std::unique_ptr<CatalogFeed> feed_;
    SteadyTime next_collection_ = host_clock().now();
    Backoff backoff_{first_retry_pause, std::chrono::minutes(1)};
    bool is_failing_ = false;  ///< the system is out of reach, so a hint would only fail too
    bool has_told_of_feed_ = false;
};

CatalogWatch::CatalogWatch(const CollectRequest& request, const CatalogPorts& ports, Duration poll,
                           WatchObserver observer)
    : request_(request), ports_(ports), poll_(poll), observer_(std::move(observer)) {
    for (const CatalogSystem& system : request.systems) pending_.try_emplace(system.name);
}

bool CatalogWatch::add_hint(const std::string& system, const ChangeHint& hint) {
    const std::lock_guard lock(hints_mutex_);
    const auto pending = pending_.find(system);
    if (pending != pending_.end()) pending->second.add(hint, host_clock().now());
    return pending != pending_.end();
}

void CatalogWatch::run() {
    // If one thread fails, as when nobody reads the output any more, the others must end for it to be seen.
    std::atomic<bool> has_failed = false;
    const std::function<bool()> is_asked_to_stop = observer_.should_stop;
    observer_.should_stop = [&] { return has_failed || is_asked_to_stop(); };
    const auto or_stop_all = [&](const auto& work) {
        try {
            work();
        } catch (...) {
            has_failed = true;
            throw;
        }
    };
    std::vector<std::future<void>> threads;
    or_stop_all([&] {
        for (const CatalogSystem& system : request_.systems)
            threads.push_back(
                std::async(std::launch::async, [&] { or_stop_all([&] { SystemWatch(*this, system).run(); }); }));
    });
    for (std::future<void>& thread : threads) thread.get();
}

}  // namespace gmsync
