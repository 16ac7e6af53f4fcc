#include "engine/export/day_spools.hpp"

namespace gmsync {

bool DaySpools::can_hold(const TableState& state, std::size_t days) {
    constexpr std::int64_t most_bytes = std::int64_t{1} << 30U;
    constexpr std::size_t most_days = 200;
    // The average is of the source's rows, of which there may be none left.
    const std::int64_t row_bytes = std::max<std::int64_t>(state.average_row_bytes, 200);
    return days > 1 && days <= most_days && (state.live_rows + state.gone.count) * row_bytes <= most_bytes;
}

DaySpools::Spool::Spool(std::size_t width)
    : keep([this](RowBatch&& batch) { rows.add(std::move(batch)); }),
      builder(width, {.bytes = std::size_t{256} << 10U}, keep) {}

BatchBuilder& DaySpools::builder_for(Day day) {
    return spools_.try_emplace(day, width_).first->second.builder;
}

void DaySpools::replay(Day day, const BatchSink& sink) {
    const auto found = spools_.find(day);
    if (found == spools_.end()) return;
    found->second.builder.finish();
    found->second.rows.replay(sink);
    spools_.erase(found);
}

}  // namespace gmsync
