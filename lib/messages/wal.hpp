#pragma once

#include "model/message.hpp"

// These come from reading PostgreSQL's write-ahead log.
namespace gmsync::msg {

GMSYNC_MESSAGE(wal_needs_settings, "{} cannot be followed yet; have a superuser run: {}");
GMSYNC_MESSAGE(wal_needs_settings_and_restart,
               "{} cannot be followed yet; have a superuser run: {} -- and restart the server");
GMSYNC_MESSAGE(wal_needs_recent_primary, "{} cannot be followed; that takes a primary of PostgreSQL 13 or later");
GMSYNC_MESSAGE(
    tables_not_published,
    "{} does not publish the tables' changes; have their owner, with CREATE on the database, run there: {};");
GMSYNC_MESSAGE(wal_of_another_server, "its position is in the log of another server");
GMSYNC_MESSAGE(wal_lacks_column, "the WAL has no column '{}' of {}; if that is a generated one, exclude it");
GMSYNC_MESSAGE(table_is_unlogged, "the changes of {} are not in the WAL, being unlogged or foreign");
GMSYNC_MESSAGE(publication_is_partial, "the publication does not carry all of it; have its owner run: {}");
GMSYNC_MESSAGE(
    virtual_column_prevents_publishing,
    "the server would refuse its updates if it were published with a virtual generated column in its replica "
    "identity; give it a primary key, and REPLICA IDENTITY DEFAULT");
GMSYNC_MESSAGE(
    published_as_part_of_another,
    "the publication carries it only as a part of its parent; follow that, or publish the partitions instead");
GMSYNC_MESSAGE(publication_refuses_writes,
               "the source refuses its application's UPDATE and DELETE on {}, as the publication cannot carry the "
               "replica identity");
GMSYNC_MESSAGE(
    publication_will_refuse_writes,
    "the source will refuse its application's UPDATE and DELETE on each new partition, which is published at "
    "once and has no replica identity");
GMSYNC_MESSAGE(have_owner_run, "have its owner run: {}");
GMSYNC_MESSAGE(add_key_or_publish_by_name, "give the table a primary key, or have the publication list tables by name");
GMSYNC_MESSAGE(bad_slot_name,
               "--slot must begin with {}, and have at most 63 lower-case letters, digits and underscores");
GMSYNC_MESSAGE(slot_is_being_read,
               "another `gmsync follow` is reading the slot {}; stop that one, or give each its own --slot");
GMSYNC_MESSAGE(slot_is_in_other_database, "{}, in another database of that server; name another with --slot");
GMSYNC_MESSAGE(slot_starts_too_late, "the slot {} does not reach back to the table's position");
GMSYNC_MESSAGE(wal_message_unreadable, "the source sent a replication message that cannot be read");
GMSYNC_MESSAGE(replication_fell_silent, "{}: the replication has fallen silent; check the network and the server");
GMSYNC_MESSAGE(slot_is_shared, "{}; give each `gmsync follow` its own --slot");

}  // namespace gmsync::msg
