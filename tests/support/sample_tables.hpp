#pragma once

#include <string>

#include "support/site.hpp"

namespace support {

/// The master table `note (id, body, utime)`, whose rows from 1 up say `note 1` and so on and are three days old.
/// It is described so that later runs are incremental.
void create_notes(Site& site, int rows = 3);

/// The history table `job (id, state, ctime)`, one row a day: row 1 is half a day old, row 2 a day older.
void create_jobs(Site& site, int rows = 10);
/// Describes `job` as history that is kept for 35 days, with `ctime` as cursor and `created`, and these keys too.
void describe_jobs(const Site& site, const std::string& more_keys = "");

}  // namespace support
