#include "engine/source_rows.hpp"

namespace gmsync {

SourceRows::SourceRows(Snapshot& snapshot, const Layout& layout, const Workspace& workspace, std::int64_t expected_rows)
    : snapshot_(snapshot), workspace_(workspace), expected_rows_(expected_rows), ids_(layout.live_columns()) {
    for (const ColumnId id : ids_) {
        sources_.push_back(snapshot.schema().find(layout.columns[id].source_name));
        types_.push_back(layout.columns[id].type);
        needs_conforming_ = needs_conforming_ || needs_conforming(sources_.back()->type, types_.back());
    }
}

void SourceRows::read(std::vector<Since> recent, std::string_view activity, const BatchSink& sink) const {
    Progress progress{schema().table, activity, 0, recent.empty() ? expected_rows_ : 0};
    ReadRequest request{sources_, std::move(recent), workspace_.zone, workspace_.budget.batch};
    request.limit.rows = workspace_.throttle.batch_rows(request.limit.rows);
    workspace_.report(progress);
    snapshot_.read(request, [&](RowBatch&& rows) {
        workspace_.throttle.pay_for(rows.rows());
        progress.rows += static_cast<std::int64_t>(rows.rows());
        workspace_.report(progress);
        sink(needs_conforming_ ? conformed(rows) : std::move(rows));
    });
}

RowBatch SourceRows::conformed(const RowBatch& rows) const {
    RowBatch out(rows.width());
    out.reserve_like(rows);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
        for (std::size_t column = 0; column < rows.width(); ++column) {
            const Cell cell = rows.at(row, column);
            const ColumnType from = sources_[column]->type;
            if (cell && needs_conforming(from, types_[column])) {
                out.add(conform(from, types_[column], *cell, workspace_.zone));
            } else {
                out.add(cell);
            }
        }
    }
    return out;
}

}  // namespace gmsync
