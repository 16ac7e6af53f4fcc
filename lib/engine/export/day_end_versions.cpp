#include "engine/export/day_end_versions.hpp"

#include <cstring>

namespace gmsync {
namespace {

/// A kept version has this in a cell after its values.
struct VersionEnding {
    WallTime end;
    std::optional<VersionState> state;
    std::int64_t seq;
};

void add_version(BatchBuilder& out, const Version& version) {
    for (const auto& value : version.values) out.add(value);
    const VersionEnding ending{version.end, version.state, version.seq};
    out.add(std::string_view(reinterpret_cast<const char*>(&ending), sizeof ending));
    out.end_row();
}

Version version_at(const RowBatch& rows, std::size_t row) {
    VersionEnding ending{};
    std::memcpy(&ending, rows.at(row, rows.width() - 1).value().data(), sizeof ending);
    Version version{.end = ending.end, .state = ending.state, .seq = ending.seq};
    for (std::size_t column = 0; column + 1 < rows.width(); ++column) version.values.emplace_back(rows.at(row, column));
    return version;
}

}  // namespace

void DayEndVersions::expect_days(std::size_t days) {
    const TableState& state = table_.state().value();
    carries_over_ = days > 2 && state.closed.count > state.live_rows;
}

void DayEndVersions::scan(WallTime day, const VersionSink& sink) {
    const WallTime last_moment = day + one_day - Duration(1);
    VersionFilter filter{.times = {last_moment}, .order = VersionOrder::Any};
    if (!carries_over_) return table_.history().scan_versions(filter, sink);

    const std::unique_ptr<RowSpool> before = std::move(kept_);
    auto kept = std::make_unique<RowSpool>(BatchLimit().bytes, UINT64_MAX);
    const BatchSink keep = [&](RowBatch&& rows) { kept->add(std::move(rows)); };
    BatchBuilder batches(table_.state()->layout.columns.size() + 1, BatchLimit(), keep);
    const auto pass_on = [&](Version&& version) {
        if (version.end <= last_moment) return;
        add_version(batches, version);
        sink(std::move(version));
    };
    if (before && kept_day_ + one_day == day) {
        before->replay([&](RowBatch&& rows) {
            for (std::size_t row = 0; row < rows.rows(); ++row) pass_on(version_at(rows, row));
        });
        filter.start_day = day;
    }
    table_.history().scan_versions(filter, pass_on);
    batches.finish();
    kept_ = std::move(kept);
    kept_day_ = day;
}

}  // namespace gmsync
