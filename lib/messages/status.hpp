#pragma once

#include "model/message.hpp"

// These are the findings of `status`, which its alerts share.
namespace gmsync::msg {

GMSYNC_MESSAGE(last_run_failed, "its last run failed: {}");
GMSYNC_MESSAGE(stale_by_replica,
               "its data is {} old, and the limit is {}; check that the replica applies changes, and that the cron job "
               "runs");
GMSYNC_MESSAGE(stale_since_last_sync,
               "last synced {} ago, and the limit is {}; check that the cron job runs, and can reach the source");
GMSYNC_MESSAGE(open_gap, "rows from {} to {} may have come and gone unseen");
GMSYNC_MESSAGE(open_gap_after_reset, "rows from {} to {} may have been lost from the warehouse");
GMSYNC_MESSAGE(backfill_or_accept_gap,
               "a backup of the source can give them to `gmsync archive backfill`, and `gmsync status --ack --table "
               "{}` accepts the gap");
GMSYNC_MESSAGE(table_never_synced, "it has never been synced");
GMSYNC_MESSAGE(not_synced_since_recovery, "it was restored or reset after its last run failed; run `gmsync sync`");

}  // namespace gmsync::msg
