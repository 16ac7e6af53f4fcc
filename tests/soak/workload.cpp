#include "soak/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace soak {

using namespace std::chrono_literals;

struct Workload::Writer {
    support::MysqlDatabase database;
    std::mt19937 random;
    std::map<std::string, int> alterations_of;

    int below(std::size_t bound) { return static_cast<int>(random() % bound); }
};

Workload::Workload(support::MysqlDatabase& source, unsigned seed) {
    source.run(fmt::format(R"(
        CREATE TABLE job (id INT AUTO_INCREMENT PRIMARY KEY, token INT NOT NULL, revision INT NOT NULL,
                          ctime DATETIME(6) NOT NULL, utime DATETIME, INDEX (token), INDEX (ctime), INDEX (utime));
        CREATE TABLE note (id INT PRIMARY KEY, body TEXT, utime DATETIME);
        CREATE TABLE tag (note_id INT, label VARCHAR(20));
        INSERT INTO note SELECT n, '初稿', NOW() FROM {})",
                           support::numbers(0, 299)));
    start(source, seed, &Workload::write_jobs);
    start(source, seed + 1, &Workload::write_masters);
}

void Workload::start(support::MysqlDatabase& source, unsigned seed, void (Workload::*step)(Writer&)) {
    writers_.emplace_back([this, &source, seed, step](const std::stop_token& stopping) {
        try {
            Writer writer{support::MysqlDatabase(source.server(), source.name()), std::mt19937(seed)};
            for (; !stopping.stop_requested(); ++statements_) {
                (this->*step)(writer);
                std::this_thread::sleep_for(3ms);
            }
        } catch (const std::exception&) {
            if (!failed_.test_and_set()) failure_ = std::current_exception();
        }
    });
}

void Workload::stop() {
    writers_.clear();
    if (failure_) std::rethrow_exception(failure_);
}

/// Round and round: a column comes, widens twice, and goes.
void Workload::alter(Writer& writer, const std::string& table) {
    const int turn = writer.alterations_of[table]++;
    constexpr std::array steps{"ADD extra{} INT DEFAULT 7 FIRST", "MODIFY extra{} DECIMAL(12,2) DEFAULT 1.5",
                               "MODIFY extra{} VARCHAR(20) DEFAULT '七'", "DROP extra{}"};
    // Names repeat, so that dropped columns come back.
    writer.database.run("ALTER TABLE " + table + " " + fmt::format(fmt::runtime(steps.at(turn % 4)), turn / 4 % 3));
    ++alterations_;
}

void Workload::remove_jobs(Writer& writer, std::size_t count, const std::string& statement) {
    for (std::size_t i = 0; i < count; ++i) jobs_[live_jobs_[i]].removal_began = tick();
    live_jobs_.erase(live_jobs_.begin(), live_jobs_.begin() + static_cast<std::ptrdiff_t>(count));
    writer.database.run(statement);
}

void Workload::write_jobs(Writer& writer) {
    const auto insert = [](int token) {
        return fmt::format("INSERT INTO job (token, revision, ctime) VALUES ({}, 0, NOW(6))", token);
    };
    const int dice = writer.below(1000);
    if (dice < 500 || live_jobs_.empty()) {
        writer.database.run(insert(++last_token_));
        jobs_[last_token_].committed.push_back(tick());
        live_jobs_.push_back(last_token_);
    } else if (dice < 900) {
        const int token = live_jobs_[writer.below(live_jobs_.size())];
        writer.database.run(
            fmt::format("UPDATE job SET revision = revision + 1, utime = NOW() WHERE token = {}", token));
        jobs_[token].committed.push_back(tick());
    } else if (dice < 930) {
        writer.database.run("BEGIN; " + insert(++last_token_) + "; DO SLEEP(0.01); ROLLBACK");
    } else if (dice < 975) {
        const auto chosen = live_jobs_.begin() + writer.below(live_jobs_.size());
        std::rotate(live_jobs_.begin(), chosen, chosen + 1);
        remove_jobs(writer, 1, fmt::format("DELETE FROM job WHERE token = {}", live_jobs_.front()));
    } else if (dice < 994) {
        const std::size_t purged = live_jobs_.size() / 10 + 1;
        remove_jobs(writer, purged, fmt::format("DELETE FROM job WHERE token <= {}", live_jobs_[purged - 1]));
    } else if (dice < 996) {
        remove_jobs(writer, live_jobs_.size(), "TRUNCATE job");
    } else {
        alter(writer, "job");
    }
}

void Workload::write_masters(Writer& writer) {
    const int dice = writer.below(1000);
    const int id = writer.below(400);
    if (dice < 450) {
        writer.database.run(
            fmt::format("REPLACE INTO note (id, body, utime) VALUES ({}, '第{}稿', NOW())", id, writer.below(5)));
    } else if (dice < 550) {
        writer.database.run(fmt::format("UPDATE note SET body = 'unstamped' WHERE id = {}", id));
    } else if (dice < 650) {
        writer.database.run(fmt::format("DELETE FROM note WHERE id = {}", id));
    } else if (dice < 820) {
        writer.database.run(
            fmt::format("INSERT INTO tag (note_id, label) VALUES ({}, 'l{}')", id % 10, writer.below(3)));
    } else if (dice < 994) {
        writer.database.run(fmt::format("DELETE FROM tag WHERE note_id = {} LIMIT 1", id % 10));
    } else {
        alter(writer, dice % 2 == 0 ? "note" : "tag");
    }
}

}  // namespace soak
