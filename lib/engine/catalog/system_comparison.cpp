#include "engine/catalog/system_comparison.hpp"

#include "messages/catalog_commands.hpp"
#include "messages/common.hpp"
#include "model/batches.hpp"
#include "model/text.hpp"
#include "policy/catalog/breaking.hpp"
#include "policy/catalog/inclusion.hpp"
#include "policy/checksum.hpp"

namespace gmsync {
namespace {

constexpr std::size_t most_tables_in_call = 1000;

}  // namespace

SystemComparison::SystemComparison(const CatalogSystem& system, Catalog& catalog, const StoredEntries& stored,
                                   Depth depth, const RetryPauses& pauses)
    : system_(system),
      catalog_(catalog),
      stored_(stored),
      depth_(depth),
      pauses_(pauses),
      throttle_(system.calls_per_second),
      tables_(CatalogPart::Tables, system.name),
      columns_(CatalogPart::Columns, system.name),
      partitions_(CatalogPart::Partitions, system.name),
      result_{system.name} {}

template <typename Call>
auto SystemComparison::ask(const Call& call) {
    return with_retries(pauses_, [&](const Error*) {
        throttle_.pay_for(1);
        return call();
    });
}

void SystemComparison::attempt(const std::string& what, const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        if (may_pass(error)) throw;
        further_failures_ += result_.error ? 1 : 0;
        if (!result_.error) result_.error = Error(Fault::Failed, msg::about_table(what, error.message()));
    }
}

const CatalogEntry* SystemComparison::stored(const TablePath& path) const {
    const auto found = stored_.find(path);
    return found == stored_.end() ? nullptr : &found->second;
}

std::vector<std::string> SystemComparison::stored_tables_of(const std::string& database) const {
    std::vector<std::string> tables;
    for (auto entry = stored_.lower_bound({database, ""}); entry != stored_.end() && entry->first.first == database;
         ++entry) {
        if (is_included(system_, database, entry->first.second)) tables.push_back(entry->first.second);
    }
    return tables;
}

/// A stamp may lie, and a stored row may have been altered, so each table is described and stored whole once a day.
bool SystemComparison::is_due(const CatalogEntry& entry) const {
    const std::int64_t described = parse_number<std::int64_t>(entry.text(EntryField::DescribedAt)).value_or(0);
    return depth_ == Depth::All || described <= epoch_seconds(now_ - one_day) ||
           described > epoch_seconds(now_ + one_day);
}

void SystemComparison::compare(std::span<const ChangeHint> hints) {
    const std::vector<std::string> listed = ask([&] { return catalog_.databases(); });
    // The test says so if the URL names a database that is not there.
    if (listed.empty() && stored_.empty()) ask([&] { return catalog_.test_connection(); });
    const std::set<std::string> shown(listed.begin(), listed.end());
    std::set<std::string> known = shown;
    for (const auto& entry : stored_) known.insert(entry.first.first);

    for (const std::string& database : known) {
        bool is_whole = false;
        std::map<std::string, ListedTable> hinted;
        for (const ChangeHint& hint : hints) {
            if (hint.database && !same_name(*hint.database, database)) continue;
            is_whole = is_whole || !hint.database || !hint.table;
            if (hint.table && is_included(system_, database, *hint.table)) hinted[*hint.table] = {*hint.table};
        }
        if ((!is_whole && hinted.empty()) || !may_include(system_, database)) continue;
        attempt(database, [&] {
            if (!shown.contains(database)) return account_for_missing(database, stored_tables_of(database));
            is_whole ? compare_database(database) : describe(database, hinted);
        });
    }
}

void SystemComparison::compare_database(const std::string& database) {
    std::set<std::string> shown;
    std::map<std::string, ListedTable> wanted;
    for (const ListedTable& table : ask([&] { return catalog_.tables(database); })) {
        if (!is_included(system_, database, table.name) || !shown.insert(table.name).second) continue;
        const TablePath path(database, table.name);
        const CatalogEntry* old = stored(path);
        if (old == nullptr || table.stamp.empty() || (*old)[EntryField::Stamp] != table.stamp || is_due(*old)) {
            wanted.emplace(table.name, table);
            continue;
        }
        // A stamp says nothing of the partitions, or of the size.
        CatalogEntry entry = *old;
        if (table.statistics) entry.set_statistics(*table.statistics);
        compare_partitions(path, entry, entry[EntryField::PartitionCount].has_value(), false);
        keep_entry(path, entry);
    }
    describe(database, wanted);
    std::vector<std::string> missing = stored_tables_of(database);
    std::erase_if(missing, [&](const std::string& table) { return shown.contains(table); });
    account_for_missing(database, missing);
}

void SystemComparison::describe(const std::string& database, const std::map<std::string, ListedTable>& wanted) {
    std::vector<std::string> names;
    for (const auto& entry : wanted) names.push_back(entry.first);
    in_batches<std::string>(names, most_tables_in_call, [&](std::span<const std::string> batch) {
        for (const CatalogTable& table : ask([&] { return catalog_.describe(database, batch); })) {
            // A hint may spell a name in another letter case than the system does.
            const auto listed = wanted.find(table.name);
            if (taken_.emplace(database, table.name).second)
                take({database, table.name}, table, listed != wanted.end() ? listed->second : ListedTable());
        }
    });
    std::erase_if(names, [&](const std::string& table) {
        return taken_.contains({database, table}) || !stored_.contains({database, table});
    });
    account_for_missing(database, names);
}

void SystemComparison::take(const TablePath& path, CatalogTable table, const ListedTable& listed) {
    ++result_.described;
    const CatalogEntry* old = stored(path);
    const bool is_renewed = old == nullptr || is_due(*old);
    if (table.has_unknown_columns && old != nullptr) table.columns = old->table().columns;
    CatalogEntry entry(system_.name, path.first, table);
    if (listed.statistics) entry.set_statistics(*listed.statistics);
    entry[EntryField::Stamp] = text_cell(listed.stamp);
    entry[EntryField::DescribedAt] = is_renewed ? number_cell(epoch_seconds(now_)) : (*old)[EntryField::DescribedAt];
    if (old != nullptr) {
        for (const EntryField field : {EntryField::PartitionCount, EntryField::PartitionsHash})
            entry[field] = (*old)[field];
    }
    compare_partitions(path, entry, table.is_partitioned, is_renewed);

    const bool is_altered = old != nullptr && !entry.has_same_structure(*old);
    if (is_renewed || is_altered || entry[EntryField::ColumnOrder] != (*old)[EntryField::ColumnOrder])
        keep_columns(path, entry);
    keep_entry(path, entry);
    result_.created += old == nullptr ? 1 : 0;
    result_.altered += is_altered ? 1 : 0;
    if (is_altered || (old == nullptr && !stored_.empty()))
        result_.events.push_back(mark_breaking(event_between(old, &entry, now_)));
}

void SystemComparison::compare_partitions(const TablePath& path, CatalogEntry& entry, bool is_partitioned,
                                          bool must_store) {
    if (!is_partitioned) {
        if (entry[EntryField::PartitionCount]) partitions_.keep(path);
        entry[EntryField::PartitionCount] = entry[EntryField::PartitionsHash] = std::nullopt;
        return;
    }
    // If they cannot be read, the table keeps those that it had, and is asked for them again.
    if (!entry[EntryField::PartitionCount]) entry[EntryField::PartitionCount] = "0";
    attempt(path.first + "." + path.second, [&] {
        const ArchiveChecksum sum = ask([&] {
            partitions_.discard();
            ArchiveChecksum rows;
            catalog_.partitions(path.first, path.second, [&](std::span<const CatalogPartition> page) {
                if (rows.count > 0) throttle_.pay_for(1);
                for (const CatalogPartition& partition : page) {
                    const Values row{system_.name,
                                     path.first,
                                     path.second,
                                     partition.name,
                                     text_cell(partition.definition),
                                     text_cell(partition.state),
                                     number_cell(partition.statistics.rows),
                                     number_cell(partition.statistics.bytes)};
                    rows += {1, digest_of(StoredRow{.values = row})};
                    partitions_.add(row);
                }
            });
            return rows;
        });
        const std::string hash = std::to_string(sum.sum);
        if (must_store || entry[EntryField::PartitionsHash] != hash) partitions_.keep(path);
        entry[EntryField::PartitionsHash] = hash;
        entry[EntryField::PartitionCount] = number_cell(sum.count);
    });
    partitions_.discard();
}

void SystemComparison::keep_columns(const TablePath& path, const CatalogEntry& entry) {
    std::int64_t position = 0;
    for (const CatalogColumn& column : entry.table().columns)
        columns_.add(Values{system_.name, path.first, path.second, column.name, column.type,
                            column.nullable ? "1" : "0", text_cell(column.comment), text_cell(column.key),
                            number_cell(++position)});
    columns_.keep(path);
}

void SystemComparison::keep_entry(const TablePath& path, const CatalogEntry& entry) {
    if (const CatalogEntry* old = stored(path); old != nullptr && old->values() == entry.values()) return;
    tables_.add(entry.values());
    tables_.keep(path);
}

void SystemComparison::account_for_missing(const std::string& database, const std::vector<std::string>& tables) {
    if (tables.empty()) return;
    const std::vector<std::string> proven = ask([&] { return catalog_.dropped(database, tables); });
    const std::set<std::string> dropped(proven.begin(), proven.end());
    for (const std::string& table : tables) {
        const TablePath path(database, table);
        if (!dropped.contains(table)) {
            if (++result_.unseen == 1) first_unseen_ = database + "." + table;
            continue;
        }
        for (CollectedRows* rows : {&tables_, &columns_}) rows->keep(path);
        if (stored_.at(path)[EntryField::PartitionCount]) partitions_.keep(path);
        ++result_.dropped;
        result_.events.push_back(event_between(stored(path), nullptr, now_));
    }
}

SystemResult SystemComparison::result() const {
    SystemResult result = result_;
    result.tables = std::ssize(stored_) + result.created - result.dropped;
    result.warnings = warnings_of_changes(result);
    const auto warn = [&](const Message& message) { result.warnings.push_back({WarningCode::OutOfSight, message}); };
    if (result.unseen > 0) warn(msg::tables_out_of_sight(msg::tables(result.unseen), first_unseen_));
    if (further_failures_ > 0) warn(msg::parts_not_collected(with_commas(further_failures_)));
    if (result.tables == 0 && result.dropped == 0 && !result.error) warn(msg::system_shows_no_table());
    for (const std::string& pattern : result.error ? std::vector<std::string>() : system_.include) {
        const auto fits = [&](const TablePath& path) { return fits_table(pattern, path.first, path.second); };
        if (std::ranges::none_of(taken_, fits) &&
            std::ranges::none_of(stored_, fits, &StoredEntries::value_type::first))
            result.warnings.push_back({WarningCode::UnmatchedPattern, msg::include_fits_nothing(pattern)});
    }
    return result;
}

}  // namespace gmsync
