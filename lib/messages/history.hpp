#pragma once

#include "model/message.hpp"

// These come from the questions that `history` answers.
namespace gmsync::msg {

GMSYNC_MESSAGE(archive_begins_later,
               "the archive of {} reaches back only to {}, so earlier rows are not in this answer");
GMSYNC_MESSAGE(changes_begin_later, "the changes to {} are known only from {} on");
GMSYNC_MESSAGE(archive_ends_earlier, "{} was last synced at {}, so later rows are not in this answer");
GMSYNC_MESSAGE(span_has_gap, "{} has a gap from {} to {}, so rows of that time may be missing");
GMSYNC_MESSAGE(span_has_pause,
               "the versions of {} from {} to {} were not kept, so changes of that time may be missing or misdated");
GMSYNC_MESSAGE(changes_not_kept, "without a zipper, the changes to {} are not known");
GMSYNC_MESSAGE(table_left_out, "{} is left out: {}");
GMSYNC_MESSAGE(rows_are_undated, "{} has no column that dates its rows; set \"created\" in its descriptor");
GMSYNC_MESSAGE(meaning_column_missing,
               "its descriptor names '{}' in \"label\", \"references\" or \"roles\", and the table has no such column");
GMSYNC_MESSAGE(reference_has_no_names,
               "its \"references\" name '{}', which is no archived table with a label and a key of one column");
GMSYNC_MESSAGE(correct_column_name, "correct the name in {}.json");
GMSYNC_MESSAGE(no_table_has_column, "none of the chosen tables has the column '{}', or none that can hold '{}'");
GMSYNC_MESSAGE(as_of_and_span,
               "--as-of cannot be combined with --gone, or for a table that is not history with --from or --to");
GMSYNC_MESSAGE(trace_needs_value, "give the id or the name to trace, as in `gmsync history trace 销售订单`");
GMSYNC_MESSAGE(report_needs_period, "give either --month, such as 2026-11 or last, or --from and --to");
GMSYNC_MESSAGE(month_invalid, "--month: '{}' is no month; write 2026-11, last or this");
GMSYNC_MESSAGE(period_too_long, "a report covers at most {} days; give a later --from");
GMSYNC_MESSAGE(period_in_future, "the period begins at {}, which is still to come");
GMSYNC_MESSAGE(
    workbook_not_written,
    "cannot write the workbook {}: {}; check the path and the free space, also in $TMPDIR, and close it in Excel");
GMSYNC_MESSAGE(
    match_takes_ids,
    "--match compares stored values, and so ids; --ids shows them, and `gmsync history trace NAME` goes by a name");
GMSYNC_MESSAGE(
    archive_is_filtered,
    "the archive of {} has just the rows that \"only\" allows, and a row that left that filter reads as gone");
GMSYNC_MESSAGE(name_too_common,
               "'{}' is the name of over {} rows, so the rows that refer to them are left out; trace an id");
GMSYNC_MESSAGE(name_is_shared, "'{}' is the name of {} rows, and all of them are traced; --ids tells them apart");
GMSYNC_MESSAGE(table_unknown_then,
               "what {} held at {} is not known, as its versions begin at {}; this answer has only the rows that had "
               "not changed in between");

}  // namespace gmsync::msg
