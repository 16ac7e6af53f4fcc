#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <limits>
#include <map>
#include <random>
#include <thread>
#include <vector>

#include "support/mysql_database.hpp"

namespace soak {

/// Orders what the writers do against the runs' starts and ends.
using Tick = std::int64_t;

/// What the writer knows of one row of `job`, which it tells by a token that is never reused.
struct JobStory {
    std::vector<Tick> committed;  ///< after each revision's commit
    Tick removal_began = std::numeric_limits<Tick>::max();
};

/// An application at work on a history table `job`, a master table `note` and a keyless table `tag`.
class Workload {
public:
    /// Creates the tables, and starts the writers.
    Workload(support::MysqlDatabase& source, unsigned seed);

    Tick tick() { return ++clock_; }
    /// Throws what a writer threw. Only then may the stories be read.
    void stop();
    [[nodiscard]] const std::map<int, JobStory>& jobs() const { return jobs_; }
    [[nodiscard]] int statements() const { return statements_; }
    [[nodiscard]] int alterations() const { return alterations_; }

private:
    struct Writer;
    void start(support::MysqlDatabase& source, unsigned seed, void (Workload::*step)(Writer&));
    void write_jobs(Writer& writer);
    void write_masters(Writer& writer);
    void alter(Writer& writer, const std::string& table);
    void remove_jobs(Writer& writer, std::size_t count, const std::string& statement);

    std::atomic<Tick> clock_ = 0;
    std::atomic<int> statements_ = 0;
    std::atomic<int> alterations_ = 0;
    std::map<int, JobStory> jobs_;
    std::vector<int> live_jobs_;  ///< oldest first
    int last_token_ = 0;
    std::atomic_flag failed_;
    std::exception_ptr failure_;
    std::vector<std::jthread> writers_;  ///< last, so that they stop before the rest goes
};

}  // namespace soak
