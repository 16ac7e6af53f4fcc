#include "engine/table_feed.hpp"

#include "engine/counter.hpp"
#include "engine/outdated_slices.hpp"
#include "engine/read_ahead.hpp"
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

TableFeed::TableFeed(TableReader& table, const Dataset& dataset, ExportPosition position, RowPacker packer,
                     const ProgressSink& progress)
    : table_(table),
      dataset_(dataset),
      position_(std::move(position)),
      part_(part_behind(dataset, table.state().value().layout)),
      packer_(std::move(packer)),
      progress_(progress) {}

std::unique_ptr<RowStream> TableFeed::read(const Portion& portion) {
    return std::make_unique<AheadStream>([this, portion](const BatchSink& push) {
        const BatchSink counted = [&](RowBatch&& rows) {
            rows_read_ += static_cast<std::int64_t>(rows.rows());
            if (progress_) progress_({dataset_.name, "exporting", rows_read_});
            push(std::move(rows));
        };
        if (spools_ && portion.slice) return spools_->replay(portion.slice->day, counted);
        BatchBuilder out(dataset_.columns.size(), BatchLimit(), counted);
        scan(portion, out);
        out.finish();
    });
}

void TableFeed::scan(const Portion& portion, BatchBuilder& out) {
    if (part_ == Part::Rows) {
        table_.scan_stored({.portion = portion}, [&](StoredRow&& row) { packer_.add(out, row); });
    } else if (!dataset_.is_daily()) {
        table_.scan_versions({.order = VersionOrder::Any, .portion = portion},
                             [&](Version&& version) { packer_.add(out, version); });
    } else if (const auto day = portion.slice.value().day) {
        scan_day(*day, out);
    }
}

void TableFeed::scan_day(WallTime day, BatchBuilder& out) {
    const auto add_all = [&](VersionFilter filter) {
        filter.order = VersionOrder::Any;
        const auto op = filter.daily ? std::optional(filter.daily->op) : std::nullopt;
        table_.scan_versions(filter, [&](Version&& version) { packer_.add(out, version.values, day, op); });
    };
    if (dataset_.kind == DatasetKind::Increment) {
        for (const DailyOp op : {DailyOp::Created, DailyOp::Updated}) add_all({.daily = DailyChanges{day, op}});
    } else if (const DayRange days = table_.state()->zipper_days().value(); days.first <= day && day <= days.last) {
        add_all({.times = {day + one_day - Duration(1)}});
    }
}

std::set<Slice> TableFeed::outdated(const Census& held, std::optional<std::int64_t> after_seq) {
    std::set<Slice> slices = outdated_slices(table_, dataset_, held, after_seq);
    const TableState& state = table_.state().value();
    if (!after_seq && part_ == Part::Rows && state.layout.is_history() && DaySpools::suit(state, slices.size()))
        spool_days();
    return slices;
}

void TableFeed::spool_days() {
    DaySpools& spools = spools_.emplace(dataset_.columns.size());
    Counter counter(progress_, {dataset_.name, "reading"});
    table_.scan_stored({}, [&](StoredRow&& row) {
        ++counter;
        const auto birth = row.held.print.birth();
        packer_.add(spools.builder_for(birth ? std::optional(start_of_day(*birth)) : std::nullopt), row);
    });
}

void TableFeed::scan_removed(std::int64_t after_seq, const std::function<void(RowId)>& sink) {
    if (part_ == Part::Rows) table_.scan_removed(after_seq, sink);
}

bool TableFeed::has_rows(std::int64_t count) {
    return part_has_rows(table_, part_, count);
}

}  // namespace gmsync
