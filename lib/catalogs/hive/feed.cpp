#include "catalogs/hive/feed.hpp"

#include <openssl/evp.h>

#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "db/gzip.hpp"
#include "model/text.hpp"

namespace gmsync::hive {
namespace {

/// Hive 4 can store a message as gzip in base64. One that is damaged or too long gives no whole JSON.
std::string unpacked_message(const std::string& message) {
    if (message.size() > longest_event_message) return "";
    if (message.starts_with('{')) return message;
    std::string packed(message.size(), '\0');
    const int packed_size =
        EVP_DecodeBlock(reinterpret_cast<unsigned char*>(packed.data()),
                        reinterpret_cast<const unsigned char*>(message.data()), static_cast<int>(message.size()));
    packed.resize(std::max(packed_size, 0));
    return gunzip_start(packed, longest_event_message).value_or(Unpacked()).bytes;
}

/// An ALTER_TABLE event bears the table's new name, and only its message has the old one.
std::optional<ChangeHint> table_before(const Notification& event) {
    using Json = nlohmann::json;
    const auto top_level_only = [](int depth, Json::parse_event_t, Json&) { return depth <= 1; };
    const Json message = Json::parse(unpacked_message(event.message), top_level_only, false);
    const auto database = message.find("db");
    const auto table = message.find("table");
    if (database == message.end() || table == message.end() || !database->is_string() || !table->is_string())
        return std::nullopt;
    return ChangeHint{fold_case(database->get<std::string>()), fold_case(table->get<std::string>())};
}

/// Events of functions and transactions name no table, and give no hint. Names are logged as the client typed them.
void add_hints(const Notification& event, std::set<ChangeHint>& hints) {
    if (event.database.empty()) return;
    const ChangeHint whole_database{fold_case(event.database), std::nullopt};
    if (event.type.ends_with("_DATABASE")) hints.insert(whole_database);
    if (event.table.empty()) return;
    hints.insert({whole_database.database, fold_case(event.table)});
    if (event.type == "ALTER_TABLE") hints.insert(table_before(event).value_or(whole_database));
}

class NotificationFeed final : public CatalogFeed {
public:
    explicit NotificationFeed(std::unique_ptr<NotificationLog> log) : log_(std::move(log)), seen_(log_->latest_id()) {}

    std::vector<ChangeHint> next(Duration wait) override {
        const auto deadline = Steady::now() + wait;
        do {
            std::this_thread::sleep_until(std::min(next_poll_, deadline));
            if (next_poll_ > deadline) break;
            const std::set<ChangeHint> hints = poll();
            if (!hints.empty()) return {hints.begin(), hints.end()};
        } while (Steady::now() < deadline);
        return {};
    }

private:
    using Steady = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds poll_interval{250};
    static constexpr std::int32_t events_in_call = 100;

    std::set<ChangeHint> poll() {
        next_poll_ = Steady::now() + poll_interval;
        // Old schemas have no index on the log's ids, so it is read only when the counter has moved.
        const std::int64_t latest = log_->latest_id();
        if (latest == seen_) return {};
        const std::int64_t start = seen_;
        std::set<ChangeHint> hints;
        for (const Notification& event : log_->events_after(start, events_in_call)) {
            if (event.id > seen_ && event.id - 1 != seen_) hints.insert(ChangeHint{});
            seen_ = std::max(seen_, event.id);
            add_hints(event, hints);
        }
        if (seen_ == start) {
            // The events were cleaned up before we came, or the database was restored from a backup.
            seen_ = latest;
            return {ChangeHint{}};
        }
        if (seen_ < latest) next_poll_ = Steady::now();
        return hints;
    }

    std::unique_ptr<NotificationLog> log_;
    std::int64_t seen_;
    Steady::time_point next_poll_;
};

}  // namespace

std::unique_ptr<CatalogFeed> feed_from_now(std::unique_ptr<NotificationLog> log) {
    return std::make_unique<NotificationFeed>(std::move(log));
}

}  // namespace gmsync::hive
