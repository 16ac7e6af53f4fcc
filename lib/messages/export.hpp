#pragma once

#include "model/message.hpp"

// These come from `export` and `events`, whatever the destination.
namespace gmsync::msg {

GMSYNC_MESSAGE(export_running, "another export to {} is still running; try again later, or raise --lock-wait");
GMSYNC_MESSAGE(schemas_missing, "its rows in _gm_schemas are missing");
GMSYNC_MESSAGE(
    foreign_export,
    "{} in {} was exported from another warehouse, to another address, or before this warehouse was restored, and may "
    "hold rows that this one lacks; check --warehouse and --to, or overwrite it with --restart");
GMSYNC_MESSAGE(
    value_does_not_fit,
    "the column '{}' of {} cannot hold {} exactly, and shows {} instead; _gm_raw in the same row keeps the original");
GMSYNC_MESSAGE(exported_times_cut,
               "the column '{}' of {} shows {} cut to microseconds; _gm_raw in the same row keeps the original");
GMSYNC_MESSAGE(row_events_off,
               "its row events are off; to record them, set \"events\": true in tables.d/{}.json and sync it");
GMSYNC_MESSAGE(offset_past_end,
               "the last event of {} is {}, so there is no offset {} to go on from; give an earlier --from, or for an "
               "export --restart");
GMSYNC_MESSAGE(events_pruned,
               "the events of {} up to {} were pruned, and the rows of that time stand in their place; to miss no "
               "deletion, rebuild the table from offset {}");
GMSYNC_MESSAGE(events_missing, "some events of {} from {} to {} are missing or unreadable");
GMSYNC_MESSAGE(event_not_storable,
               "an event has a time or a name that cannot be stored; check the source's clock and the table's name");
GMSYNC_MESSAGE(schema_version_missing, "{}: _gm_schemas lacks its version {}; run `gmsync archive check`");
GMSYNC_MESSAGE(topic_has_other_format,
               "the topic {} has had events in the other format, which would stop its readers; give another prefix, or "
               "empty the topic and export once with --restart");
GMSYNC_MESSAGE(datasets_without_table,
               "{} also has {}, of no table in this warehouse, so no export updates that or erases from it; if a table "
               "was renamed or forgotten, delete them there (in a lake, each folder and its _gmsync/NAME.json)");

}  // namespace gmsync::msg
