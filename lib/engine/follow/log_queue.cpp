#include "engine/follow/log_queue.hpp"

#include <cstring>
#include <utility>

namespace gmsync {
namespace {

LoggedImage::Role role_of(RowAction action, std::size_t row) {
    using Role = LoggedImage::Role;
    if (action == RowAction::Update) return row % 2 == 0 ? Role::BeforeUpdate : Role::AfterUpdate;
    return action == RowAction::Insert ? Role::Inserted : Role::Deleted;
}

struct ImageHead {
    Instant committed_at;
    LoggedImage::Role role;
    bool has_left_filter;
    bool may_be_filtered;
};

std::string packed(const ImageHead& head, std::span<const std::uint16_t> unknown) {
    std::string bytes(reinterpret_cast<const char*>(&head), sizeof head);
    if (!unknown.empty()) bytes.append(reinterpret_cast<const char*>(unknown.data()), unknown.size_bytes());
    return bytes;
}

LoggedImage unpacked(std::string_view bytes) {
    ImageHead head{};
    std::memcpy(&head, bytes.data(), sizeof head);
    bytes.remove_prefix(sizeof head);
    LoggedImage image{head.committed_at, head.role, UnknownCells(bytes.size() / sizeof(std::uint16_t)),
                      head.has_left_filter, head.may_be_filtered};
    if (!bytes.empty()) std::memcpy(image.unknown.data(), bytes.data(), bytes.size());
    return image;
}

}  // namespace

void LogQueue::add(const LoggedRows& logged, Instant committed_at) {
    for (std::size_t row = 0; row < logged.rows.rows(); ++row) {
        add(logged.rows, row,
            {committed_at, role_of(logged.action, row), logged.unknown.empty() ? UnknownCells() : logged.unknown[row],
             logged.action == RowAction::LeaveFilter, logged.may_be_filtered});
    }
}

void LogQueue::add(const RowBatch& rows, std::size_t row, const LoggedImage& image) {
    if (!open_) open_.emplace(rows.width() + 1);
    for (std::size_t column = 0; column < rows.width(); ++column) open_->add(rows.at(row, column));
    open_->add(packed({image.committed_at, image.role, image.has_left_filter, image.may_be_filtered}, image.unknown));
    ++rows_;
    if (open_->bytes() < memory_bytes_ || image.role == LoggedImage::Role::BeforeUpdate) return;
    if (!spool_) spool_ = std::make_unique<RowSpool>(0, UINT64_MAX);
    spool_->add(*std::exchange(open_, std::nullopt));
}

void LogQueue::drain(BatchLimit limit, const Sink& sink) {
    LogQueue taken = std::exchange(*this, LogQueue(memory_bytes_));
    std::optional<RowBatch> rows;
    std::vector<LoggedImage> images;
    const auto hand_on = [&] {
        if (!images.empty()) sink(*rows, images);
        rows.reset();
        images.clear();
    };
    const auto gather = [&](RowBatch&& stored) {
        if (!rows) rows.emplace(stored.width() - 1);
        for (std::size_t row = 0; row < stored.rows() && taken.committed_ > 0; ++row, --taken.committed_) {
            rows->add_row(stored, row);
            images.push_back(unpacked(stored.at(row, rows->width()).value()));
        }
        if (limit.reached_by(*rows)) hand_on();
    };
    if (taken.spool_) taken.spool_->replay(gather);
    if (taken.open_) gather(std::move(*taken.open_));
    hand_on();
}

}  // namespace gmsync
