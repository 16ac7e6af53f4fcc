#pragma once

#include "model/message.hpp"

// These are about a damaged warehouse, and the ways out of it.
namespace gmsync::msg {

GMSYNC_MESSAGE(restore_or_reset,
               "put it back with `gmsync archive restore --from sqlite:BACKUP --table {0} --yes`, or with no backup "
               "accept the loss with `gmsync archive reset --table {0} --yes`");
GMSYNC_MESSAGE(stored_table_missing, "the warehouse has lost the table '{}' (if it was only renamed, rename it back)");
GMSYNC_MESSAGE(stored_columns_missing,
               "the warehouse's table '{}' has lost the columns {} (if they were only renamed, rename them back)");
GMSYNC_MESSAGE(state_missing, "its row in _gm_tables is missing or unreadable");
GMSYNC_MESSAGE(system_tables_missing,
               "the warehouse has lost all or part of {}; run `gmsync sync`, which makes it again");
GMSYNC_MESSAGE(system_table_missing, "it is missing, or lacks a column");
GMSYNC_MESSAGE(binding_lost,
               "the warehouse {} has lost its time zone from _gm_meta; put it back with `gmsync archive restore --from "
               "sqlite:BACKUP --yes`, or with no backup run `gmsync archive reset --table TABLE --timezone ZONE --yes` "
               "with the zone that it had");
GMSYNC_MESSAGE(objects_remade, "made {} again, which someone had removed or altered in the warehouse");
GMSYNC_MESSAGE(system_objects_remade,
               "made {} again, which someone had removed from the warehouse; `gmsync archive check` says whether "
               "anything was lost, and `gmsync archive restore` puts rows back from a backup");
GMSYNC_MESSAGE(objects_to_remake, "the warehouse has lost {}, which a real run makes again");
GMSYNC_MESSAGE(old_index_not_replaced,
               "the zipper keeps the slower index and views of release 1.0.0 until a later run can replace them: {}");
GMSYNC_MESSAGE(objects_not_remade, "the warehouse has lost {}, which could not be made again: {}");
GMSYNC_MESSAGE(system_indexes_or_meta, "an index of gmsync's own tables, or a row of _gm_meta");

GMSYNC_COUNTED_MESSAGE(open_versions, "{} open version", "{} open versions");
GMSYNC_COUNTED_MESSAGE(versions, "{} version", "{} versions");
GMSYNC_COUNTED_MESSAGE(gaps, "{} gap", "{} gaps");
GMSYNC_COUNTED_MESSAGE(schema_versions, "{} version of its columns", "{} versions of its columns");
GMSYNC_MESSAGE(rows_lost_for_good, "it has lost {} that the source no longer has");
GMSYNC_MESSAGE(system_rows_missing, "{} has lost {}");
GMSYNC_MESSAGE(zipper_out_of_step, "its zipper is out of step with its rows in {}");

GMSYNC_MESSAGE(copy_is_warehouse,
               "--from is the warehouse itself; name a backup, such as sqlite:/backup/gmsync-TIME.db");
GMSYNC_MESSAGE(copy_is_no_archive,
               "there is no archive at {}; give --from a file of `gmsync archive backup`, or a warehouse that `gmsync "
               "archive copy` made");
GMSYNC_MESSAGE(copy_of_another_archive, "{} is a copy of another archive: {}; name a backup of {}");
GMSYNC_MESSAGE(
    warehouse_begun_after_copy,
    "{} is a copy of another archive: {} was begun at {}, after the copy's last run. If a sync made it afresh because "
    "the warehouse was lost, stop cron, move it away (or drop its schema), and restore into the empty place");
GMSYNC_MESSAGE(zones_differ, "it keeps its times in {}, and this one in {}");
GMSYNC_MESSAGE(sources_differ, "it archives {}, and this one {}");
GMSYNC_MESSAGE(first_syncs_differ, "its {} was first synced at {}, and this one's at {}");
GMSYNC_MESSAGE(table_begun_anew, "the copy's table was first synced at {}, and this one at {}, so they share no rows");
GMSYNC_MESSAGE(copy_has_other_columns, "the copy's table has gained other columns than this one");
GMSYNC_MESSAGE(
    forget_and_restore,
    "to have the copy's instead, run `gmsync archive forget --table {} --yes`, and restore again with --table");
GMSYNC_MESSAGE(nothing_left_of_table,
               "nothing is left that tells its columns; restore it from a backup, or let the next sync load it afresh "
               "after `gmsync archive forget --table {} --yes`");
GMSYNC_MESSAGE(copy_lacks_table,
               "the copy does not hold it; restore from another backup, or accept the loss with `gmsync archive reset "
               "--table {} --yes`");
GMSYNC_MESSAGE(copy_lacks_sound_table, "the copy does not hold it, so it stays as it is");
GMSYNC_MESSAGE(
    copy_lacks_table_to_replace,
    "the copy does not hold it, so it stays as it is; if it came from the wrong site, remove it with `gmsync "
    "archive forget --table {} --yes`");
GMSYNC_MESSAGE(table_was_forgotten, "it was removed by `archive forget`, and comes back only with --table {}");
GMSYNC_MESSAGE(copy_has_other_changes,
               "the copy has changes that this warehouse never had, as if the warehouse was set back to an older dump; "
               "take a backup of it, and then go to the copy's state with --replace");
GMSYNC_MESSAGE(copy_was_undone,
               "the copy holds changes that `archive restore --replace` has undone; name a backup from before or after "
               "them");
GMSYNC_MESSAGE(copy_is_damaged, "the copy is damaged too ({}), so it only fills in what is missing here");
GMSYNC_MESSAGE(copy_may_hold_erased_values,
               "the copy may hold values that were erased here since; run the same `gmsync archive erase` again, with "
               "--value-file or --by-policy");
GMSYNC_MESSAGE(old_rows_came_back,
               "{} from before the last prune came back, as the copy has them as live; after the next sync, `gmsync "
               "archive prune` drops those that are gone");
GMSYNC_MESSAGE(loss_recorded_as_gap, "the loss is recorded as a gap from {} to {}");
GMSYNC_MESSAGE(gap_after_restore,
               "rows from {} to {} were not in the backup that was restored, and the source no longer has them; that "
               "is recorded as a gap");
GMSYNC_MESSAGE(deleted_since_copy,
               "{} that the source has deleted came from the backup, and may lack changes that were made after it");
GMSYNC_MESSAGE(versions_were_lost,
               "{}: versions from {} to {} were lost from the warehouse, so what it held at {} may be incomplete");
GMSYNC_MESSAGE(name_one_table, "--table is missing; name each table, as this cannot be undone");
GMSYNC_MESSAGE(name_table_to_acknowledge, "--ack needs --table, with each table whose gaps you have looked into");
GMSYNC_MESSAGE(give_backup, "give a backup, such as --from sqlite:/backup/gmsync-TIME.db");
GMSYNC_MESSAGE(give_backup_folder, "give the folder for the backups, such as --dir /backup/gmsync");

GMSYNC_MESSAGE(copied_with_damage, "it is copied as it is, although {}");
GMSYNC_MESSAGE(left_out_of_copy, "it is left out of the copy: {}");
GMSYNC_MESSAGE(backup_running, "another backup of {} is still running; try again later, or raise --lock-wait");
GMSYNC_MESSAGE(backup_folder_unusable,
               "cannot write the backup to {}: {}; check the path, its free space, and this user's rights");
GMSYNC_MESSAGE(backup_kept_unread, "{} cannot be read, and so is neither counted nor removed: {}");

GMSYNC_MESSAGE(export_would_replace_rows,
               "{} is left as it was, since it may hold rows that the warehouse has lost: {}");
GMSYNC_MESSAGE(
    export_after_loss,
    "{} in {} may hold rows that the warehouse has been without since the {} of {}; keep a copy of it if you "
    "need them, and then overwrite it with --restart");
GMSYNC_MESSAGE(export_awaits_sync, "it was restored from an older copy; run `gmsync sync`, and then export again");
GMSYNC_MESSAGE(events_lost,
               "some events of {} up to {} were lost or undone; the next TABLE_CREATE is followed by all its rows, so "
               "rebuild the table from there");
GMSYNC_MESSAGE(backup_is_folder,
               "--from names a folder; give the newest gmsync-TIME.db in it whose name does not end in -damaged.db");

}  // namespace gmsync::msg
