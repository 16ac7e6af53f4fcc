#pragma once

#include "model/message.hpp"

// These come from `follow`, whatever the source.
namespace gmsync::msg {

GMSYNC_MESSAGE(waiting_for_open_transactions, "waiting for transactions that are open on the source to end");
GMSYNC_MESSAGE(log_behind_position, "the source's log has not reached the stored position, so the server was replaced");
GMSYNC_MESSAGE(waiting_for_other_follow, "another `gmsync follow` has the table {}; waiting for it to end");
GMSYNC_MESSAGE(table_followed_by_another,
               "another `gmsync follow` has the table {}; stop that one, or choose other tables");
GMSYNC_MESSAGE(position_lost, "{}: {}; it is compared whole, and what came and went meanwhile is missed");
GMSYNC_MESSAGE(log_hides_changes, "{}: some changes can only be found by comparing it whole: {}");
GMSYNC_MESSAGE(log_lacks_rows, "the log does not give their rows, as after TRUNCATE");
GMSYNC_MESSAGE(row_not_as_logged,
               "{}: a row was not as the log said, so it is compared whole; find out what writes to it without being "
               "logged, in the source or in the warehouse");
GMSYNC_MESSAGE(written_by_another_run, "another run has written to it");
GMSYNC_MESSAGE(descriptor_changed, "its descriptor has changed");
GMSYNC_MESSAGE(changes_between_ddl, "it was altered again before `follow` had read its changes");
GMSYNC_MESSAGE(too_many_changes_to_undo, "over {} of its rows changed before it could be compared");
GMSYNC_MESSAGE(changes_before_void_transaction,
               "a transaction was prepared or partly rolled back before `follow` had read its changes");
GMSYNC_MESSAGE(warehouse_went_back, "the warehouse has lost its last commits to {}, as after a crash or a restore");
GMSYNC_MESSAGE(new_table_followed_by_another, "{}: another `gmsync follow` has it, so this one leaves it out");
GMSYNC_MESSAGE(table_not_in_log, "{}: it is compared whole every minute, as {}");
GMSYNC_MESSAGE(comparison_waits, "{}: its comparison is {}");
GMSYNC_MESSAGE(
    log_lacks_key,
    "{}: the log does not give its key, so each update or delete costs a whole comparison; have the source "
    "log whole rows (REPLICA IDENTITY FULL, but from PostgreSQL 18 on not for a table with a generated column)");
GMSYNC_MESSAGE(snapshot_used_up, "the comparison of {} was cut short, and needs a new snapshot");
GMSYNC_MESSAGE(table_never_still,
               "it never stood still long enough to be given a position in the log; give it a primary key");

}  // namespace gmsync::msg
