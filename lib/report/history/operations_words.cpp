#include "report/history/operations_words.hpp"

#include <fmt/core.h>

#include <cmath>

#include "messages/labels.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "report/format/common_fields.hpp"
#include "report/format/terminal_text.hpp"
#include "report/history/record_words.hpp"

namespace gmsync {
namespace {

constexpr std::array month_names{translatable("January"), translatable("February"), translatable("March"),
                                 translatable("April"),   translatable("May"),      translatable("June"),
                                 translatable("July"),    translatable("August"),   translatable("September"),
                                 translatable("October"), translatable("November"), translatable("December")};

std::string name_of_group(const GroupFigures& group) {
    return group.label.empty() ? group.value : group.label;
}

std::string failures_sentence(const TableFigures& table) {
    const RunCount& total = table.period.total;
    if (!table.counts_failures) return tr("{}: {}.", title_of(*table.table), count_of(total.rows, "record"));
    const std::string before =
        table.previous && table.previous->total.rows > 0
            ? tr(", against {} in the period before", percentage(table.previous->total.failure_rate()))
            : "";
    if (total.failed == 0)
        return tr("{}: {}, and no failure{}.", title_of(*table.table), count_of(total.rows, "run"), before);
    return tr("{}: {} of {} failed ({}){}.", title_of(*table.table), with_commas(total.failed),
              count_of(total.rows, "run"), percentage(total.failure_rate()), before);
}

void add_particulars(std::vector<std::string>& sentences, const Operations& report, const TableFigures& table) {
    if (!table.most_failing.empty() && table.period.total.failed > 1) {
        const GroupFigures& worst = table.most_failing.front();
        const auto day = std::ranges::max_element(table.period.days, {}, &RunCount::failed);
        sentences.push_back(tr("{} failed most often, in {} of its {}. The worst day was {}, with {}.",
                               name_of_group(worst), with_commas(worst.count.failed), count_of(worst.count.rows, "run"),
                               format_date(report.period.from + (day - table.period.days.begin()) * one_day),
                               count_of(day->failed, "failure")));
    }
    if (table.run && table.period.total.rows > 1)
        sentences.push_back(tr("Half of the runs took at most {}, and 95% at most {}.", run_time(table.run->median),
                               run_time(table.run->p95)));
    // An hour is worth a word if it has twice its share of enough rows.
    const auto* const busiest = std::ranges::max_element(table.by_hour);
    if (table.period.total.rows >= 100 && *busiest * 12 >= table.period.total.rows)
        sentences.push_back(tr("The busiest hour of the day began at {:02}:00.", busiest - table.by_hour.begin()));
}

}  // namespace

std::string percentage(double share) {
    return share > 0 && share < 0.0005 ? tr("under 0.1%") : fmt::format("{:.1f}%", 100 * share);
}

std::string run_time(double seconds) {
    const std::int64_t whole = std::llround(seconds);
    if (seconds < 10) return tr("{:.2g} s", seconds);
    if (whole < 120) return tr("{} s", whole);
    return whole < 3600 ? tr("{} min {} s", whole / 60, whole % 60) : tr("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string title_of(const ArchivedTable& table) {
    constexpr std::size_t widest_title = 60;
    const std::string description = spoken_description(table.spec.description);
    return description.empty() || display_width(description) > widest_title ? table.name() : description;
}

std::string period_name(const TimeSpan& period) {
    using namespace std::chrono;
    const year_month_day first(floor<days>(period.from));
    const bool is_month = period.from == local_days(first.year() / first.month() / 1) &&
                          period.to + Duration(1) == local_days(first.year() / first.month() / last) + one_day;
    if (is_month)
        return tr_in("month and year", "{} {}", translated(month_names.at(static_cast<unsigned>(first.month()) - 1)),
                     static_cast<int>(first.year()));
    return start_of_day(period.from) == start_of_day(period.to)
               ? format_date(period.from)
               : tr("{} to {}", format_date(period.from), format_date(period.to));
}

std::string period_line(const Operations& report) {
    return tr("{} ({}), from the archive as of {}", period_name(report.period), report.zone.name(),
              to_the_minute(report.last_run));
}

std::vector<std::string> opening_sentences(const Operations& report) {
    std::vector<std::string> sentences;
    if (report.tables.empty() || report.tables.front().period.total.rows == 0) {
        sentences.push_back(tr("The archive has no runs or log entries for this period."));
    } else {
        sentences.push_back(failures_sentence(report.tables.front()));
        add_particulars(sentences, report, report.tables.front());
    }
    if (report.access.total + report.configuration.total > 0 || report.warnings.empty())
        sentences.push_back(tr("The archive has {} to people and access, and {} to the configuration.",
                               count_of(report.access.total, "change"), with_commas(report.configuration.total)));
    if (report.deletions.total > 0)
        sentences.push_back(
            tr("{} went from the history tables other than by the clean-up, and the archive keeps them.",
               count_of(report.deletions.total, "record")));
    sentences.push_back(report.warnings.empty()
                            ? tr("It has no known gap in this period.")
                            : tr("It does not cover all of this period, so some figures may be low."));
    return sentences;
}

std::string columns_used(const TableFigures& table) {
    const std::array lacking{tr("failures"), tr("types"),       tr("objects"),
                             tr("people"),   tr("queue times"), tr("run times")};
    const Layout& layout = table.table->state.layout;
    std::vector<std::string> used{tr("dated by {}", layout.columns[layout.age.value()].source_name)};
    std::vector<std::string> left_out;
    for (std::size_t i = 0; i < lacking.size(); ++i) {
        const auto role = static_cast<ReportRole>(i);
        const std::optional<ColumnId> id = table.table->meanings.of(role);
        if (id) used.push_back(fmt::format("{} {}", label_of(role), layout.columns[*id].source_name));
        if (!id) left_out.emplace_back(lacking.at(i));
    }
    std::vector<std::string> sentences{tr("From {}: {}.", layout.table, listed(used))};
    if (!table.failed_states.empty())
        sentences.push_back(tr("A failure is {}.", join(table.failed_states, tr(" or "))));
    if (table.table->meanings.of(ReportRole::State) && !table.counts_failures)
        sentences.push_back(tr("It is not known which of its states are failures."));
    if (!left_out.empty()) sentences.push_back(tr("Left out for want of a column: {}.", listed(left_out)));
    if (table.has_too_many_groups) sentences.push_back(tr("It has too many objects or people to rank them all."));
    return in_paragraph(sentences);
}

std::vector<std::string> completeness(const Operations& report) {
    std::vector<std::string> lines;
    for (const Warning& warning : report.warnings) {
        std::string& line = lines.emplace_back(tr("{}.", in_words(warning.message)));
        if (line.starts_with("the ")) line.front() = 'T';
    }
    if (lines.empty())
        lines.push_back(tr("Every table reaches back to the start of the period, and none has a recorded gap in it."));
    std::int64_t only_in_archive = 0;
    for (const TableFigures& table : report.tables) only_in_archive += table.only_in_archive;
    if (only_in_archive > 0)
        lines.push_back(tr("The source no longer has {} of this period, which only the archive keeps.",
                           count_of(only_in_archive, "record")));
    return lines;
}

Grid summary_grid(const Operations& report) {
    Grid grid{{{tr("table")},
               {tr("records"), flush_right},
               {tr("before"), flush_right},
               {tr("failed"), flush_right},
               {tr("rate"), flush_right},
               {tr("rate before"), flush_right},
               {tr("median run"), flush_right},
               {tr("95% within"), flush_right}}};
    for (const TableFigures& table : report.tables) {
        const RunCount& total = table.period.total;
        const bool has_rate = table.counts_failures && total.rows > 0;
        const bool had_rate = table.counts_failures && table.previous && table.previous->total.rows > 0;
        grid.rows.push_back({title_of(*table.table), with_commas(total.rows),
                             table.previous ? with_commas(table.previous->total.rows) : "",
                             has_rate ? with_commas(total.failed) : "",
                             has_rate ? percentage(total.failure_rate()) : "",
                             had_rate ? percentage(table.previous->total.failure_rate()) : "",
                             table.run ? run_time(table.run->median) : "", table.run ? run_time(table.run->p95) : ""});
    }
    return grid.without_empty_columns();
}

Grid failing_grid(const TableFigures& table) {
    Grid grid{{{tr("object")}, {tr("failed"), flush_right}, {tr("runs"), flush_right}, {tr("rate"), flush_right}}};
    for (const GroupFigures& group : table.most_failing)
        grid.rows.push_back({name_of_group(group), with_commas(group.count.failed), with_commas(group.count.rows),
                             percentage(group.count.failure_rate())});
    return grid;
}

Grid slowest_grid(const TableFigures& table) {
    Grid grid{{{tr("object")}, {tr("mean run"), flush_right}, {tr("runs"), flush_right}}};
    for (const GroupFigures& group : table.slowest)
        grid.rows.push_back({name_of_group(group), run_time(group.mean_seconds()), with_commas(group.timed_runs)});
    return grid;
}

Grid activity_grid(const TableFigures& table, std::span<const GroupFigures> groups, const std::string& heading) {
    Grid grid{{{heading}, {tr("records"), flush_right}}};
    if (table.counts_failures) grid.headings.push_back({tr("failed"), flush_right});
    for (const GroupFigures& group : groups) {
        grid.rows.push_back({name_of_group(group), with_commas(group.count.rows)});
        if (table.counts_failures) grid.rows.back().push_back(with_commas(group.count.failed));
    }
    return grid;
}

Grid change_counts_grid(const ChangeFigures& changes) {
    Grid grid{{{tr("table")},
               {label_of(RowChange::Added), flush_right},
               {label_of(RowChange::Changed), flush_right},
               {label_of(RowChange::Removed), flush_right}}};
    for (const ChangeCounts& counts : changes.tables) {
        grid.rows.push_back({title_of(*counts.table)});
        for (const RowChange op : {RowChange::Added, RowChange::Changed, RowChange::Removed})
            grid.rows.back().push_back(with_commas(counts.by_op.contains(op) ? counts.by_op.at(op) : 0));
    }
    return grid;
}

Grid latest_changes_grid(const ChangeFigures& changes, const Zone& zone) {
    Grid grid{{{tr("what")}, {tr("time")}, {tr("change")}, {tr("in")}, {tr("by")}, {tr("details")}}};
    for (const HistoryRecord& change : changes.latest) {
        const RecordWords said(change, zone);
        grid.rows.push_back({shortened(printable(said.subject()), 120), to_the_minute(change.time.value()),
                             label_of(change.op), title_of(*change.table), said.actor(),
                             shortened(printable(said.changes()), 120)});
    }
    return grid;
}

}  // namespace gmsync
