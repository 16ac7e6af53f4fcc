#include "engine/compare/recent_rows_spool.hpp"

#include <algorithm>
#include <utility>

#include "model/stamps.hpp"

namespace gmsync {

void RecentRowsSpool::offer(const RowBatch& rows, std::size_t row, std::uint64_t ordinal) {
    if (!spool_.is_complete() || !is_since(since_, rows.at(row, cursor_), zone_).value_or(false)) return;
    if (!open_) open_.emplace(rows.width());
    open_->add_row(rows, row);
    ordinals_.push_back(ordinal);
    if (limit_.reached_by(*open_)) spool_.add(*std::exchange(open_, std::nullopt));
}

bool RecentRowsSpool::has(std::uint64_t ordinal) const {
    return spool_.is_complete() && std::ranges::binary_search(ordinals_, ordinal);
}

void RecentRowsSpool::replay(const std::function<void(const RowBatch&, std::size_t, std::uint64_t)>& visit) {
    auto ordinal = ordinals_.begin();
    const auto visit_all = [&](const RowBatch& rows) {
        for (std::size_t row = 0; row < rows.rows(); ++row) visit(rows, row, *ordinal++);
    };
    spool_.replay(visit_all);
    if (open_) visit_all(*open_);
}

}  // namespace gmsync
