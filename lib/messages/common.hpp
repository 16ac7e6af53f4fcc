#pragma once

#include "model/message.hpp"

// These parts serve the messages of every area.
namespace gmsync::msg {

/// This carries words that are not ours, such as a server's own error.
GMSYNC_MESSAGE(verbatim, "{}");
GMSYNC_MESSAGE(tables_and_more, "{} and {} more");
GMSYNC_MESSAGE(about_table, "{}: {}");
GMSYNC_MESSAGE(out_of_memory,
               "gmsync ran out of memory, and a row needs several times its own size; give it more memory, "
               "lower --jobs, or \"exclude\" the largest column in the table's descriptor");
GMSYNC_MESSAGE(out_of_threads,
               "gmsync could not start a thread; give it more memory, raise `ulimit -u`, or lower --jobs");
GMSYNC_COUNTED_MESSAGE(rows, "{} row", "{} rows");
GMSYNC_COUNTED_MESSAGE(tables, "{} table", "{} tables");
GMSYNC_COUNTED_MESSAGE(values, "{} value", "{} values");
GMSYNC_COUNTED_MESSAGE(events, "{} event", "{} events");
GMSYNC_COUNTED_MESSAGE(live_rows, "{} live row", "{} live rows");
GMSYNC_COUNTED_MESSAGE(gone_rows, "{} gone row", "{} gone rows");
GMSYNC_COUNTED_MESSAGE(closed_versions, "{} closed version", "{} closed versions");

// A span may have a fraction, so it is no counted message.
GMSYNC_MESSAGE(span_of_one_day, "{} day");
GMSYNC_MESSAGE(span_of_days, "{} days");
GMSYNC_MESSAGE(span_of_one_hour, "{} hour");
GMSYNC_MESSAGE(span_of_hours, "{} hours");
GMSYNC_MESSAGE(span_of_one_minute, "{} minute");
GMSYNC_MESSAGE(span_of_minutes, "{} minutes");
GMSYNC_MESSAGE(span_of_one_second, "{} second");
GMSYNC_MESSAGE(span_of_seconds, "{} seconds");

/// Names the first few of many tables, and counts the rest.
inline Message some_tables(const std::vector<std::string>& all) {
    const std::size_t shown = all.size() <= 4 ? all.size() : 3;
    std::vector<Message> first;
    for (std::size_t i = 0; i < shown; ++i) first.push_back(verbatim(all[i]));
    return shown == all.size() ? verbatim(first) : tables_and_more(first, all.size() - shown);
}

}  // namespace gmsync::msg
