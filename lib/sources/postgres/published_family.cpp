#include "sources/postgres/published_family.hpp"

#include <fmt/core.h>

#include "db/quoting.hpp"
#include "sources/postgres/catalog.hpp"

namespace gmsync::postgres {
namespace {

// In both queries, the fields that older versions lack are reached through JSON.
constexpr std::string_view options_query = R"(SELECT puballtables, pubinsert AND pubtruncate, pubupdate, pubdelete,
    to_jsonb(p) -> 'pubviaroot' <> 'false', to_jsonb(p) ->> 'pubgencols' IS DISTINCT FROM 'n'
FROM pg_publication p WHERE pubname = {})";

constexpr std::string_view family_query =
    R"(, ours AS (SELECT xmin AS version, oid FROM pg_publication WHERE pubname = {0}),
published AS MATERIALIZED (SELECT c.oid AS id, to_jsonb(t) AS facts FROM pg_publication_tables t
    JOIN pg_namespace n ON nspname = schemaname JOIN pg_class c ON relnamespace = n.oid AND relname = tablename
    WHERE pubname = {0})
SELECT name, member, member::regclass::text, concat_ws(';', member, relfilenode, relreplident, version, facts, r.oid,
        (SELECT string_agg(concat_ws(' ', attnum, attname, atttypid, atttypmod, attnotnull), ',' ORDER BY attnum)
         FROM pg_attribute WHERE attrelid = member AND member = root AND attnum > 0),
        (SELECT string_agg(indkey::text, ',' ORDER BY indkey::text) FROM pg_index
         WHERE indrelid = member AND member = root AND indisunique)),
    relkind = 'p', relpersistence = 'p' AND relkind IN ('r', 'p'),
    EXISTS (SELECT FROM pg_index WHERE indrelid = member AND indisprimary AND indimmediate),
    relreplident = 'f', key.indexrelid IS NOT NULL,
    (SELECT max(attgenerated::text) FROM pg_attribute WHERE attrelid = member
        AND attnum = ANY ((key.indkey::int2[])[0:key.indnkeyatts - 1])),
    (SELECT max(attgenerated::text) FROM pg_attribute WHERE attrelid = member AND NOT attisdropped),
    r.oid IS NOT NULL, facts IS NOT NULL, facts ->> 'rowfilter' IS NOT NULL,
    jsonb_typeof(facts -> 'attnames') = 'array' AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = member
        AND attnum > 0 AND NOT attisdropped AND attgenerated = '' AND NOT facts -> 'attnames' ? attname::text),
    to_jsonb(r) ->> 'prattrs' IS NOT NULL,
    EXISTS (SELECT FROM pg_publication_rel o WHERE o.prrelid = member AND to_jsonb(o) ->> 'prattrs' IS NOT NULL),
    (SELECT inhparent FROM pg_inherits WHERE inhrelid = member AND relispartition), relkind IN ('v', 'm')
FROM family JOIN pg_class c ON c.oid = member LEFT JOIN published ON id = member LEFT JOIN ours ON true
    LEFT JOIN pg_publication_rel r ON r.prpubid = ours.oid AND r.prrelid = member
    LEFT JOIN pg_index key ON key.indrelid = member AND key.indimmediate AND key.indisvalid
        AND CASE relreplident WHEN 'd' THEN key.indisprimary WHEN 'i' THEN key.indisreplident END
WHERE has_any_column_privilege(root, 'SELECT') ORDER BY member <> root, c.oid)";

FamilyMember member_in(const TextRow& row, int server_version) {
    const auto generated = [&](const std::optional<std::string>& kind) {
        if (server_version < 180000) return Generated::None;
        return kind == "v" ? Generated::Virtual : kind == "s" ? Generated::Stored : Generated::None;
    };
    const ReplicaIdentity by_key = is_true(row[8]) ? ReplicaIdentity::Key : ReplicaIdentity::None;
    return {.id = *row[1],
            .name = *row[2],
            .digest = *row[3],
            .is_partitioned = is_true(row[4]),
            .is_logged = is_true(row[5]),
            .is_view = is_true(row[18]),
            .has_primary_key = is_true(row[6]),
            .identity = is_true(row[7]) ? ReplicaIdentity::Full : by_key,
            .in_key = generated(row[9]),
            .in_row = generated(row[10]),
            .is_listed = is_true(row[11]),
            .is_sent = is_true(row[12]),
            .is_filtered = is_true(row[13]),
            .lacks_columns = is_true(row[14]),
            .has_column_list = is_true(row[15]),
            .has_column_list_anywhere = is_true(row[16])};
}

void find_carried(Family& family, const std::map<std::string, std::string>& parents) {
    std::map<std::string, bool> is_sent;
    for (const FamilyMember& member : family) is_sent[member.id] = member.is_sent;
    for (FamilyMember& member : family) {
        for (auto at = is_sent.find(member.id); at != is_sent.end(); at = is_sent.find(parents.at(at->first)))
            member.is_carried = member.is_carried || at->second;
    }
}

}  // namespace

PublishedFamilies read_published_families(Session& session, std::span<const std::string> tables) {
    const std::string name = quote_text(publication_name);
    Connection& connection = *session.connection();
    const std::vector<Answer> answers =
        connection.ask_words(fmt::format(options_query, name) + "; " + with_families(session.schema(), tables) +
                             fmt::format(family_query, name));
    PublishedFamilies found;
    for (const TextRow& row : answers.at(0)) {
        found.options = {.has_all_tables = is_true(row[0]),
                         .has_inserts_and_truncates = is_true(row[1]),
                         .has_updates = is_true(row[2]),
                         .has_deletes = is_true(row[3]),
                         .is_via_root = is_true(row[4]),
                         .has_generated_columns = is_true(row[5])};
    }
    std::map<std::string, std::string> parents;
    for (const TextRow& row : answers.at(1)) {
        found.by_table[*row[0]].push_back(member_in(row, connection.server_version()));
        parents[*row[1]] = row[17].value_or("");
    }
    for (auto& entry : found.by_table) find_carried(entry.second, parents);
    return found;
}

}  // namespace gmsync::postgres
