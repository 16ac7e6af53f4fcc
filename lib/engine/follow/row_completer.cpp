#include "engine/follow/row_completer.hpp"

#include <algorithm>

namespace gmsync {

RowCompleter::RowCompleter(TableSnapshot& table, const Layout& layout, const Zone& zone)
    : table_(table), live_(layout.live_columns()), fingerprinter_(layout, zone) {
    for (const ColumnId id : layout.identifying_columns()) key_places_.push_back(position_of(id, live_));
}

bool RowCompleter::has_key(const LoggedImage& image) const {
    return std::ranges::find_first_of(image.unknown, key_places_) == image.unknown.end();
}

bool RowCompleter::is_complete(std::span<const LoggedImage> images) const {
    return std::ranges::all_of(images, [&](const LoggedImage& image) {
        return image.role == LoggedImage::Role::AfterUpdate ? image.unknown.empty() : has_key(image);
    });
}

void RowCompleter::complete(const RowBatch& rows, std::span<const LoggedImage> images, const LogQueue::Sink& sink) {
    if (is_complete(images)) return sink(rows, images);
    fingerprints_ = fingerprinter_.compute_all(rows);
    for (std::size_t first = 0, end = 0; first < images.size(); first = end) {
        Latest latest;
        for (std::size_t updates = 0; end < images.size() && updates < updates_per_part_; ++end) {
            if (images[end].role != LoggedImage::Role::AfterUpdate || images[end].unknown.empty()) continue;
            latest.try_emplace(fingerprints_[end - 1].key);
            ++updates;
        }
        fetch(latest);
        complete_part(rows, images.first(end), first, latest, sink);
    }
}

void RowCompleter::fetch(Latest& latest) const {
    if (latest.empty()) return;
    RowFilter filter{Presence::Live};
    for (const auto& entry : latest) filter.keys.push_back(entry.first);
    table_.rows().scan_rows(filter, [&](StoredRow&& row) {
        const auto entry = latest.find(row.fingerprint.key);
        if (entry == latest.end()) return;
        Values& values = entry->second.emplace();
        for (const ColumnId id : live_) values.push_back(std::move(row.values[id]));
    });
}

void RowCompleter::complete_part(const RowBatch& rows, std::span<const LoggedImage> images, std::size_t first,
                                 Latest& latest, const LogQueue::Sink& sink) {
    using Role = LoggedImage::Role;
    RowBatch out(rows.width());
    std::vector<LoggedImage> kept;
    for (std::size_t row = first; row < images.size(); ++row) {
        const std::size_t old = row;
        if (images[old].role == Role::BeforeUpdate) ++row;
        const LoggedImage& image = images[row];
        const auto was = latest.find(fingerprints_[old].key);
        const bool is_keyed = has_key(images[old]) && has_key(image);
        const bool can_complete = row == old || image.unknown.empty() || (was != latest.end() && was->second);
        lacked_key_ = lacked_key_ || !is_keyed;
        lacked_row_ = lacked_row_ || !can_complete;
        if (!is_keyed || !can_complete) continue;

        if (image.role != Role::Inserted) {
            out.add_row(rows, old);
            kept.push_back(images[old]);
        }
        if (image.role != Role::Deleted) {
            for (std::size_t column = 0; column < rows.width(); ++column) {
                const bool is_unchanged = std::ranges::count(image.unknown, column) > 0;
                out.add(is_unchanged ? Cell((*was->second)[column]) : rows.at(row, column));
            }
            kept.push_back({image.committed_at, image.role});
        }
        if (was != latest.end()) was->second.reset();
        const auto now = latest.find(fingerprints_[row].key);
        if (now == latest.end() || image.role == Role::Deleted) continue;
        Values& values = now->second.emplace();
        for (std::size_t column = 0; column < out.width(); ++column)
            values.emplace_back(out.at(out.rows() - 1, column));
    }
    constexpr std::size_t part_bytes = std::size_t{4} << 20U;
    updates_per_part_ = out.bytes() > part_bytes
                            ? std::max<std::size_t>(1, updates_per_part_ * part_bytes / out.bytes())
                            : std::min<std::size_t>(2 * updates_per_part_, 256);
    if (!kept.empty()) sink(out, kept);
}

}  // namespace gmsync
