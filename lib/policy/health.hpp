#pragma once

#include "model/table_status.hpp"

namespace gmsync {

/// A gap stays an alarm for this long after it was found.
inline constexpr Duration gap_alarm_period = 7 * one_day;

/// `max_lag` overrules the table's own: half of its retention, and a day at most.
TableStatus judge_status(TableRecord record, const TableSpec& spec, Instant now, std::optional<Duration> max_lag);

}  // namespace gmsync
