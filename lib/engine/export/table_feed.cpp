#include "engine/export/table_feed.hpp"

#include "engine/common/job_context.hpp"
#include "engine/common/read_ahead.hpp"
#include "engine/export/outdated_partitions.hpp"
#include "policy/datasets.hpp"

namespace gmsync {
namespace {

class AheadStream final : public RowStream {
public:
    explicit AheadStream(std::function<void(const BatchSink&)> produce)
        : reader_(4 * BatchLimit().bytes, std::move(produce)) {}

    std::optional<RowBatch> next() override { return reader_.next(); }

private:
    ReadAhead<RowBatch> reader_;
};

}  // namespace

TableFeed::TableFeed(TableSnapshot& table, const Dataset& dataset, ExportPosition position, RowPacker packer,
                     ChecksumGuard& guard, std::optional<std::int64_t> after_seq, const ProgressSink& progress)
    : table_(table),
      dataset_(dataset),
      position_(std::move(position)),
      part_(part_behind(dataset, table.state().value().layout)),
      packer_(std::move(packer)),
      day_ends_(table),
      guard_(guard),
      after_seq_(after_seq),
      progress_(progress) {}

std::unique_ptr<RowStream> TableFeed::read(const ExportRange& range) {
    return std::make_unique<AheadStream>([this, range](const BatchSink& push) {
        const BatchSink counted = [&](RowBatch&& rows) {
            rows_read_ += static_cast<std::int64_t>(rows.rows());
            if (progress_) progress_({dataset_.name, Activity::Exporting, rows_read_});
            push(std::move(rows));
        };
        if (spools_ && range.partition) return spools_->replay(range.partition->day, counted);
        BatchBuilder out(dataset_.columns.size(), BatchLimit(), counted);
        scan(range, out);
        if (replaces_sealed_) guard_.require_sound(part_, dataset_.name);
        out.finish();
    });
}

void TableFeed::scan(const ExportRange& range, BatchBuilder& out) {
    if (part_ == Part::Rows) {
        table_.rows().scan_rows({.range = range}, [&](StoredRow&& row) {
            if (row.tombstone) note_sealed(row.seq);
            packer_.add(out, row);
        });
    } else if (!dataset_.is_daily()) {
        table_.history().scan_versions({.order = VersionOrder::Any, .range = range}, [&](Version&& version) {
            if (!version.is_open()) note_sealed(version.seq);
            packer_.add(out, version);
        });
    } else if (const auto day = range.partition.value().day) {
        scan_day(*day, out);
    }
}

void TableFeed::scan_day(WallTime day, BatchBuilder& out) {
    const auto add = [&](const Version& version, std::optional<DailyOp> op) {
        if (!version.is_open()) note_sealed(version.seq);
        packer_.add(out, version.values, day, op);
    };
    if (dataset_.kind == DatasetKind::Increment) {
        for (const DailyOp op : {DailyOp::Created, DailyOp::Updated}) {
            table_.history().scan_versions({.order = VersionOrder::Any, .daily = DailyChanges{day, op}},
                                           [&](Version&& version) { add(version, op); });
        }
    } else if (const DayRange days = table_.state()->zipper_days().value(); days.first <= day && day <= days.last) {
        day_ends_.scan(day, [&](Version&& version) { add(version, std::nullopt); });
    }
}

std::set<ExportPartition> TableFeed::outdated(const PartitionCounts& exported, std::optional<std::int64_t> after_seq) {
    std::set<ExportPartition> partitions = outdated_partitions(table_, dataset_, exported, after_seq, guard_);
    const TableState& state = table_.state().value();
    if (!after_seq && part_ == Part::Rows && state.layout.is_history() && DaySpools::can_hold(state, partitions.size()))
        spool_days();
    day_ends_.expect_days(partitions.size());
    return partitions;
}

void TableFeed::spool_days() {
    DaySpools& spools = spools_.emplace(dataset_.columns.size());
    ProgressCounter counter(progress_, {dataset_.name, Activity::Reading});
    table_.rows().scan_rows({}, [&](StoredRow&& row) {
        ++counter;
        const auto birth = row.fingerprint.birth();
        packer_.add(spools.builder_for(birth ? std::optional(start_of_day(*birth)) : std::nullopt), row);
    });
}

void TableFeed::scan_removed(std::int64_t after_seq, const std::function<void(RowId)>& sink) {
    if (part_ == Part::Rows) table_.exports().scan_removed(after_seq, sink);
}

bool TableFeed::has_rows(std::int64_t count) {
    if (count == recorded_rows(table_.state().value(), part_)) return true;
    guard_.require_sound(part_, dataset_.name);
    return count == total_of(table_.exports().partition_counts(part_, {}));
}

}  // namespace gmsync
