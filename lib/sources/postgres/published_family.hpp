#pragma once

#include <map>

#include "sources/postgres/session.hpp"

// These types hold what the catalog says of the publication, and of the tables that it should carry.
namespace gmsync::postgres {

inline constexpr std::string_view publication_name = "gmsync";

/// The defaults are those of the publication that gmsync would have created.
struct PublicationOptions {
    bool has_all_tables = false;
    bool has_inserts_and_truncates = true;
    bool has_updates = true;
    bool has_deletes = true;
    bool is_via_root = true;
    bool has_generated_columns = true;
};

enum class ReplicaIdentity { None, Key, Full };

/// Names the generated columns among some columns, by the kind that is hardest to publish. Before version 18 the server
/// does not mind them, and so this is `None`.
enum class Generated { None, Stored, Virtual };

/// A member is a table itself, or a partition or inheritance child that is archived with it.
struct FamilyMember {
    std::string id;
    std::string name;  ///< as SQL spells it
    /// This changes with all that can change without a row in the log: storage, columns, keys, and the publication.
    std::string digest;
    bool is_partitioned = false;
    bool is_logged = true;
    bool is_view = false;
    bool has_primary_key = false;
    ReplicaIdentity identity = ReplicaIdentity::None;
    Generated in_key = Generated::None;
    Generated in_row = Generated::None;
    bool is_listed = false;   ///< the publication names it
    bool is_sent = false;     ///< the log has rows under its name
    bool is_carried = false;  ///< the log has its rows, under its name or that of a partitioned table above it
    bool is_filtered = false;
    bool lacks_columns = false;
    bool has_column_list = false;
    bool has_column_list_anywhere = false;  ///< in any publication
};

/// The table itself comes first.
using Family = std::vector<FamilyMember>;

struct PublishedFamilies {
    PublicationOptions options;
    std::map<std::string, Family> by_table;  ///< lacks a table that does not exist, or that the account may not read
};

PublishedFamilies read_published_families(Session& session, std::span<const std::string> tables);

}  // namespace gmsync::postgres
