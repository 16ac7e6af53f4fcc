#include "engine/export/topic_reader.hpp"

#include <algorithm>
#include <utility>

#include "engine/common/bookmarks.hpp"
#include "messages/export.hpp"
#include "messages/recovery.hpp"
#include "policy/table_choice.hpp"

namespace gmsync {

TopicReader::TopicReader(Warehouse& warehouse, std::string table, std::optional<Bookmark> reader,
                         std::optional<std::int64_t> from, Duration lock_wait)
    : warehouse_(warehouse), table_(std::move(table)), bookmark_(std::move(reader)), lock_wait_(lock_wait) {
    if (bookmark_) {
        bookmark_->table = table_;
        position_ = saved_position(warehouse, *bookmark_).value_or(0);
    }
    if (from) position_ = *from - 1;
}

void TopicReader::require_position_in(const Topic& topic, const MessageSink& warn) {
    if (position_ > topic.last) {
        throw Error(Fault::Usage, msg::offset_past_end(table_, topic.last, position_ + 1));
    }
    const bool is_new = std::exchange(compaction_seen_, topic.compacted_to) != topic.compacted_to;
    if (is_new && position_ >= topic.first && position_ < topic.compacted_to) {
        warn(msg::events_pruned(table_, topic.compacted_to, topic.first));
    }
    position_ = std::max(position_, topic.first - 1);
}

void TopicReader::account_for_missing(std::span<const Event> events, std::int64_t last, const Topic& topic,
                                      const MessageSink& warn) {
    const std::int64_t whole_after = std::clamp(topic.lost_up_to, position_, last);
    if (std::ranges::count_if(events, [&](const Event& event) { return event.offset > whole_after; }) !=
        last - whole_after)
        throw damaged_table(table_, msg::events_missing(table_, whole_after + 1, last));
    if (std::exchange(loss_seen_, topic.lost_up_to) != topic.lost_up_to)
        warn(msg::events_lost(table_, topic.lost_up_to));
}

void TopicReader::catch_up(const std::function<void(const EventPage&)>& deliver, const MessageSink& warn) {
    const Binding binding = warehouse_.binding().value();
    constexpr std::size_t page_bytes = std::size_t{4} << 20U;
    std::int64_t page = 256;
    bool was_empty = false;
    for (std::optional<std::int64_t> end; !end || position_ < *end;) {
        std::vector<Event> events;
        auto table = warehouse_.read(table_);
        const TableState& state = table->state().value();
        require_position_in(state.topic, warn);
        end = end.value_or(state.topic.last);
        if (position_ >= *end) break;

        // Lost offsets may be very many, so after an empty page the rest of them are tried at once.
        std::int64_t last = std::min(std::max(position_ + page, was_empty ? state.topic.lost_up_to : 0), *end);
        std::size_t bytes = 0;
        table->history().scan_events(position_ + 1, last, [&](Event&& event) {
            if (bytes >= page_bytes) return;
            bytes += bytes_of(event);
            if (bytes >= page_bytes) last = event.offset;
            events.push_back(std::move(event));
        });
        was_empty = events.empty();
        page = std::min<std::int64_t>(bytes >= page_bytes ? std::ssize(events) : 4 * page, 4096);
        if (std::ssize(events) != last - position_) account_for_missing(events, last, state.topic, warn);
        const std::vector<SchemaVersion> schemas = table->history().schemas();
        const TableSpec spec = table->state().value().spec;
        table.reset();

        deliver({spec, binding, schemas, events});
        position_ = last;
        if (!bookmark_) continue;
        bookmark_->position = position_;
        warehouse_.export_tracker().save(*bookmark_, lock_wait_);
    }
}

}  // namespace gmsync
