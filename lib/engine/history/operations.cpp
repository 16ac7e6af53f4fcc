#include "engine/history/questions.hpp"
#include "engine/history/run_tally.hpp"
#include "messages/history.hpp"
#include "policy/meanings.hpp"

namespace gmsync {
namespace {

constexpr std::size_t most_changes_listed = 15;

TableFigures figures_of(ArchiveReader& archive, const ArchivedTable& table, const TimeSpan& period,
                        const TimeSpan& previous) {
    const bool has_previous = table.state.reaches_back_to() < previous.from + one_day;
    RunTally tally(table, period, has_previous ? std::optional(previous) : std::nullopt, archive.zone());
    RowFilter filter = born_in(table, {has_previous ? previous.from : period.from, period.to});
    filter.columns = tally.columns();
    archive.read(table)->rows().scan_rows(filter, [&](StoredRow&& row) { tally.add(row); });

    TableFigures figures = tally.figures();
    const auto add_labels = [&](std::vector<GroupFigures>& groups, ReportRole role) {
        for (GroupFigures& group : groups)
            group.label = archive.names()
                              .name_of(table, table.meanings.roles.at(role), group.value, period.to)
                              .value_or(group.label);
    };
    add_labels(figures.most_failing, ReportRole::Object);
    add_labels(figures.slowest, ReportRole::Object);
    add_labels(figures.most_active, ReportRole::Actor);
    add_labels(figures.types, ReportRole::Type);
    return figures;
}

void add_changes(ChangeFigures& figures, ArchiveReader& archive, const ArchivedTable& table, const TimeSpan& period) {
    ChangeCounts counts{&table};
    std::vector<HistoryRecord>& latest = figures.latest;
    scan_changes(archive, table, period, [&](HistoryRecord&& change) {
        ++figures.total;
        ++counts.by_op[change.op];
        const auto place = std::ranges::upper_bound(latest, change.time, std::greater(), &HistoryRecord::time);
        if (place == latest.end() && latest.size() == most_changes_listed) return;
        latest.insert(place, std::move(change));
        if (latest.size() > most_changes_listed) latest.pop_back();
    });
    if (!counts.by_op.empty()) figures.tables.push_back(counts);
}

}  // namespace

Operations report_operations(ArchiveReader& archive, const Selection& selection, const TimeSpan& period,
                             const TimeSpan& previous) {
    Operations report{archive.zone(), period, previous};
    std::vector<const ArchivedTable*> tables = archive.choose(selection);
    // The catalog is about other systems, whose DDL is no part of this site's operations.
    if (selection.tables.empty())
        std::erase_if(tables, [](const ArchivedTable* table) { return table->spec.origin == Origin::Catalog; });
    archive.check_coverage(tables, period.from, period.to);
    for (const ArchivedTable* table : tables) {
        const Layout& layout = table->state.layout;
        report.last_run = std::max(report.last_run, archive.zone().wall(table->state.checkpoint.data_as_of()));
        if (layout.is_history() && !table->state.has_dated_rows())
            archive.warn(WarningCode::Incomplete, msg::rows_are_undated(table->name()));
        if (layout.is_history() && table->state.has_dated_rows())
            report.tables.push_back(figures_of(archive, *table, period, previous));
        add_changes(layout.is_history()              ? report.deletions
                    : is_about_access(table->name()) ? report.access
                                                     : report.configuration,
                    archive, *table, period);
    }
    for (ChangeFigures* figures : {&report.access, &report.configuration, &report.deletions}) {
        for (HistoryRecord& change : figures->latest) archive.names().add_names(change);
    }
    std::ranges::sort(report.tables, {}, [](const TableFigures& table) {
        return std::tuple(-table.period.total.failed, -table.period.total.rows, table.table->name());
    });
    report.warnings = archive.warnings();
    return report;
}

}  // namespace gmsync
