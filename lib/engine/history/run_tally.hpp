#pragma once

#include <unordered_map>

#include "model/operations.hpp"

namespace gmsync {

/// Counts durations in milliseconds or, from ten seconds on, in whole seconds, so that few distinct ones are held.
class DurationCounts {
public:
    void add(Duration duration);
    [[nodiscard]] std::optional<Percentiles> percentiles() const;

private:
    std::unordered_map<std::int64_t, std::int64_t> by_milliseconds_;
    std::int64_t count_ = 0;
};

/// Sums up a history table's rows for the operations report, in one pass.
class RunTally {
public:
    RunTally(const ArchivedTable& table, const TimeSpan& period, const std::optional<TimeSpan>& previous,
             const Zone& zone);

    /// Lists the columns that it needs.
    [[nodiscard]] std::vector<ColumnId> columns() const;
    void add(const StoredRow& row);
    /// Only the labels that the rows hold themselves are set.
    TableFigures figures();

private:
    using Groups = std::unordered_map<std::string, GroupFigures>;

    bool is_failed(const Values& values);
    std::optional<Duration> add_durations(const StoredRow& row);
    GroupFigures* add_to_group(Groups& groups, const std::optional<ColumnId>& column, const Values& values,
                               RunCount count);

    const ColumnMeanings& meanings_;
    std::optional<ColumnId> state_ = meanings_.of(ReportRole::State);
    std::optional<ColumnId> type_ = meanings_.of(ReportRole::Type);
    std::optional<ColumnId> object_ = meanings_.of(ReportRole::Object);
    std::optional<ColumnId> actor_ = meanings_.of(ReportRole::Actor);
    std::optional<ColumnId> started_ = meanings_.of(ReportRole::Started);
    std::optional<ColumnId> finished_ = meanings_.of(ReportRole::Finished);
    TimeSpan period_;
    std::optional<TimeSpan> previous_;
    Zone zone_;
    WallTime last_run_;

    TableFigures figures_;
    std::map<std::string, bool> is_failure_;  ///< by state
    DurationCounts queue_;
    DurationCounts run_;
    Groups types_;
    Groups objects_;
    Groups actors_;
};

}  // namespace gmsync
