#pragma once

#include "model/message.hpp"

// These come from the command line, and from what the commands tell as they run.
namespace gmsync::msg {

GMSYNC_MESSAGE(no_table_applies,
               "the warehouse has no table that this applies to; `gmsync status` lists those that it has");
GMSYNC_MESSAGE(value_line_has_separator,
               "--value-file: a line with a comma or semicolon is looked for whole; if it holds several values, give "
               "each a line of its own");
GMSYNC_MESSAGE(warning_line, "warning: {}");
GMSYNC_MESSAGE(error_line, "error: {}");
GMSYNC_MESSAGE(prompt_for_source, "The source, as in {}: ");
GMSYNC_MESSAGE(prompt_for_warehouse, "The warehouse, as in {} [{}]: ");
GMSYNC_MESSAGE(sync_found_no_such_table, "{} has no table '{}'; check the database's name and the account's grants");
GMSYNC_MESSAGE(sync_found_no_table,
               "{} has none of the chosen tables; check the database's name and the account's grants, or use --all for "
               "tables that have no descriptor");
GMSYNC_MESSAGE(following, "following {} of {}");
GMSYNC_MESSAGE(following_through_slot, "following {} of {}, through the slot {}");
GMSYNC_MESSAGE(table_loaded, "{}: loaded {}");
GMSYNC_MESSAGE(descriptors_kept, "{}; going on with the descriptors as they were");
GMSYNC_MESSAGE(table_name_is_no_file_name, "{}: no file can have this name, so it keeps its inferred descriptor");
GMSYNC_MESSAGE(wrote_file, "wrote {}");
GMSYNC_MESSAGE(table_was_repaired, "{}: it was damaged, and has been repaired");
GMSYNC_MESSAGE(zipper_is_off, "{}: its zipper is switched off, and knows nothing of what happened since");
GMSYNC_MESSAGE(partial_before_horizon,
               "{}: this is partial; rows that changed or went before the horizon of `archive prune` are missing");
GMSYNC_MESSAGE(partial_before_first_run,
               "{}: this is partial; rows that changed or went before the first run are missing");
GMSYNC_COUNTED_MESSAGE(wrote_descriptors, "wrote {} descriptor to {}", "wrote {} descriptors to {}");
/// The count comes twice: first to choose the form, and last to be shown, without separators.
GMSYNC_COUNTED_MESSAGE(left_descriptors, "{1}, and left {2} that was there", "{1}, and left {2} that were there");
GMSYNC_MESSAGE(output_not_written, "cannot write the output: {}");
GMSYNC_MESSAGE(page_not_written, "cannot write {}: {}; check its folder and permissions");
GMSYNC_MESSAGE(no_source_set, "no source is set; give --source mysql://user@host/db, set GMSYNC_SOURCE, or {}");
GMSYNC_MESSAGE(no_warehouse_set,
               "no warehouse is set, and there is none at {}; run `gmsync sync` first, give --warehouse URL, or {}");
GMSYNC_MESSAGE(no_warehouse_there,
               "there is no warehouse at {}; check the warehouse setting, or run `gmsync sync` first");
GMSYNC_MESSAGE(put_key_in_config, "put \"{}\" in {}");
GMSYNC_MESSAGE(give_config_file, "give --config FILE, as none was found from {} (`gmsync init` writes one)");
GMSYNC_MESSAGE(going_on_without_warehouse, "going on without the warehouse: {}");
GMSYNC_MESSAGE(init_flag_missing, "--{} is missing; give it, as in {}");
GMSYNC_MESSAGE(init_source_names_no_database, "--source names no database; end it with one, as in /guandata");
GMSYNC_MESSAGE(init_source_names_no_account, "--source names no account; write {}://gmsync@host/db");
GMSYNC_MESSAGE(init_warehouse_is_source, "--warehouse is the source itself; give it a database of its own");
GMSYNC_MESSAGE(warehouse_created, "created the warehouse {} for {}, with times in {}");
GMSYNC_MESSAGE(table_compared_whole, "{}: compared whole; {} inserted, {} updated, {} gone");
GMSYNC_MESSAGE(no_descriptor_to_write, "wrote no descriptor, as every chosen table has one");
GMSYNC_MESSAGE(
    nothing_to_verify,
    "neither {} nor the warehouse has any of the chosen tables; `gmsync inspect` and `gmsync status` list theirs");
GMSYNC_MESSAGE(zipper_was_off, "{}: its zipper was switched off at {}; this is how it stood at {}");
GMSYNC_MESSAGE(versions_were_pruned, "{}: the versions that ended before {} were pruned");
GMSYNC_MESSAGE(file_is_no_report,
               "{} holds something else than an earlier report, and was left as it is; give another file name");

}  // namespace gmsync::msg
