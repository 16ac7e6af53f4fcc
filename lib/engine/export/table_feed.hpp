#pragma once

#include "engine/export/checksum_guard.hpp"
#include "engine/export/day_end_versions.hpp"
#include "engine/export/day_spools.hpp"
#include "engine/export/row_packer.hpp"
#include "model/observer.hpp"
#include "ports/sink.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// Gives a sink one dataset, from a snapshot of its table.
class TableFeed final : public Feed {
public:
    /// `after_seq` is what the destination has, unless it is to be written from scratch.
    TableFeed(TableSnapshot& table, const Dataset& dataset, ExportPosition position, RowPacker packer,
              ChecksumGuard& guard, std::optional<std::int64_t> after_seq, const ProgressSink& progress);

    [[nodiscard]] const Dataset& dataset() const override { return dataset_; }
    [[nodiscard]] const ExportPosition& position() const override { return position_; }
    std::unique_ptr<RowStream> read(const ExportRange& range) override;
    std::set<ExportPartition> outdated(const PartitionCounts& exported, std::optional<std::int64_t> after_seq) override;
    void scan_removed(std::int64_t after_seq, const std::function<void(RowId)>& sink) override;
    bool has_rows(std::int64_t count) override;

    [[nodiscard]] std::vector<Warning> warnings() const { return packer_.warnings(); }

private:
    /// Notes a gone row or closed version that the destination has had before, and will lose if this one was altered.
    void note_sealed(std::int64_t seq) { replaces_sealed_ = replaces_sealed_ || seq <= after_seq_; }
    void spool_days();
    void scan(const ExportRange& range, BatchBuilder& out);
    void scan_day(WallTime day, BatchBuilder& out);

    TableSnapshot& table_;
    const Dataset& dataset_;
    ExportPosition position_;
    Part part_;
    RowPacker packer_;
    std::optional<DaySpools> spools_;
    DayEndVersions day_ends_;
    ChecksumGuard& guard_;
    std::optional<std::int64_t> after_seq_;
    bool replaces_sealed_ = false;
    const ProgressSink& progress_;
    std::int64_t rows_read_ = 0;
};

}  // namespace gmsync
