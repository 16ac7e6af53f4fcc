#pragma once

#include "model/observer.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// Holds some of a table's events, in order, with all that is needed to put them into JSON.
struct EventPage {
    const TableSpec& spec;
    const Binding& binding;
    std::span<const SchemaVersion> schemas;
    std::span<const Event> events;
};

/// Reads one table's topic a page at a time, each in a short snapshot of its own.
class TopicReader {
public:
    /// It begins at offset `from` if that is given, else after the bookmark of `reader`, else at the start.
    TopicReader(Warehouse& warehouse, std::string table, std::optional<Bookmark> reader,
                std::optional<std::int64_t> from, Duration lock_wait);

    /// Delivers all events that exist now. The bookmark moves after each call of `deliver`,
    /// so that must not return before the page is safely stored.
    void catch_up(const std::function<void(const EventPage&)>& deliver, const MessageSink& warn);
    [[nodiscard]] std::int64_t position() const { return position_; }

private:
    void require_position_in(const Topic& topic, const MessageSink& warn);
    /// Throws unless a recovery has accepted the loss of the events that a page lacks.
    void account_for_missing(std::span<const Event> events, std::int64_t last, const Topic& topic,
                             const MessageSink& warn);

    Warehouse& warehouse_;
    std::string table_;
    std::optional<Bookmark> bookmark_;
    Duration lock_wait_;
    std::int64_t position_ = 0;  ///< the last offset that was delivered
    std::optional<std::int64_t> compaction_seen_;
    std::int64_t loss_seen_ = 0;
};

}  // namespace gmsync
