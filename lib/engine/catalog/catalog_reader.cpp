#include "engine/catalog/catalog_reader.hpp"

#include "engine/catalog/system_records.hpp"
#include "engine/common/stored_records.hpp"
#include "messages/catalog_commands.hpp"
#include "messages/common.hpp"
#include "messages/tables.hpp"
#include "model/text.hpp"
#include "policy/catalog/breaking.hpp"
#include "policy/matches.hpp"
#include "policy/table_choice.hpp"

namespace gmsync {
namespace {

constexpr TimeSpan all_time{WallTime::min(), WallTime::max()};

TableState state_of_entries(Warehouse& warehouse) {
    const std::string name(name_of(CatalogPart::Tables));
    if (!warehouse.binding()) throw Error(Fault::Usage, msg::catalog_is_empty());
    const Inventory inventory = warehouse.integrity().inventory();
    require_usable(inventory, name);
    const TableState* state = find_state(inventory.states, name);
    if (state == nullptr || !state->layout.find("structure")) throw Error(Fault::Usage, msg::catalog_is_empty());
    return *state;
}

/// Ranks how well a name fits a table: 0 for not at all, and highest for its whole name, letter for letter.
int fit_of(const std::string& name, const CatalogEntry& entry) {
    const std::string table = entry.text(EntryField::Name);
    int fit = 6;
    for (const std::string& spelling : {entry.full_name(), entry.text(EntryField::Database) + "." + table, table}) {
        if (same_name(spelling, name)) return spelling == name ? fit : fit - 1;
        fit -= 2;
    }
    return same_name(entry.text(EntryField::System) + "." + table, name) ? 1 : 0;
}

/// Tells whether the name is that of the table's system or database.
bool is_within(const std::string& name, const CatalogEntry& entry) {
    const std::string system = entry.text(EntryField::System);
    const std::string database = entry.text(EntryField::Database);
    return same_name(name, system) || same_name(name, database) || same_name(name, system + "." + database);
}

Message pruning_of(const Layout& layout) {
    return msg::catalog_was_pruned(to_the_second(layout.horizon.value()));
}

Error unknown_name(const std::string& name, std::span<const std::string> known) {
    const auto meant = likely_meant(name, known);
    return {Fault::Usage,
            msg::catalog_lacks_name(name).with_advice(meant ? msg::nearest_name(*meant) : msg::search_finds_names())};
}

}  // namespace

CatalogReader::CatalogReader(Warehouse& warehouse, std::set<std::string> configured)
    : warehouse_(warehouse),
      state_(state_of_entries(warehouse)),
      zone_(warehouse.binding().value().zone),
      configured_(std::move(configured)) {}

void CatalogReader::check_systems(const std::set<std::string>& in_answer, bool is_about_all) {
    for (const auto& [name, record] : read_system_records(warehouse_)) {
        if (!configured_.empty() && !configured_.contains(name)) {
            if (in_answer.contains(name)) warnings_.push_back({WarningCode::Incomplete, msg::system_is_retired(name)});
        } else if (const auto doubt = doubt_about(record, zone_); doubt && (is_about_all || in_answer.contains(name))) {
            warnings_.push_back({WarningCode::Stale, *doubt});
        }
    }
}

void CatalogReader::scan_tables(
    const std::function<void(const CatalogEntry& last, std::span<const Version> versions)>& sink) {
    scan_versions_by_key(*warehouse_.read(state_.layout.table), {}, [&](std::span<const Version> versions) {
        sink({state_.layout.columns, versions.back().values}, versions);
    });
}

std::vector<CatalogEvent> CatalogReader::events_of(std::span<const Version> versions, const TimeSpan& span) const {
    std::vector<CatalogEvent> events;
    const auto entry = [&](std::size_t place) { return CatalogEntry(state_.layout.columns, versions[place].values); };
    for (std::size_t i = 0; i < versions.size(); ++i) {
        const Version& version = versions[i];
        const CatalogEntry current = entry(i);
        const bool continues = i > 0 && versions[i - 1].end == version.start;
        const bool is_continued = i + 1 < versions.size() && versions[i + 1].start == version.end;
        if (span.covers(version.start)) {
            const std::optional<CatalogEntry> before = continues ? std::optional(entry(i - 1)) : std::nullopt;
            events.push_back(
                mark_breaking(event_between(before ? &*before : nullptr, &current, zone_.instant(version.start))));
        }
        if (!version.is_open() && !is_continued && span.covers(version.end))
            events.push_back(event_between(&current, nullptr, zone_.instant(version.end)));
    }
    return events;
}

std::vector<SearchHit> CatalogReader::search(const std::string& text) {
    const std::string pattern = "*" + text + "*";
    const auto has = [&](const std::string& words) { return matches_pattern(pattern, words); };
    std::vector<SearchHit> hits;
    warehouse_.read(state_.layout.table)->rows().scan_rows({}, [&](StoredRow&& row) {
        using Place = SearchHit::Place;
        const CatalogEntry entry(state_.layout.columns, row.values);
        CatalogTable table = entry.table();
        std::erase_if(table.columns,
                      [&](const CatalogColumn& column) { return !has(column.name) && !has(column.comment); });
        const bool is_in_name =
            has(text.find('.') == std::string::npos ? table.name : entry.full_name()) || is_within(text, entry);
        if (!is_in_name && table.columns.empty() && !has(table.comment)) return;
        const Place other =
            std::ranges::any_of(table.columns, has, &CatalogColumn::name) ? Place::Column : Place::Comment;
        const Place place = fit_of(text, entry) > 0 ? Place::Name : is_in_name ? Place::PartOfName : other;
        hits.push_back({place, entry.text(EntryField::System), entry.text(EntryField::Database), std::move(table)});
    });
    std::ranges::sort(
        hits, {}, [](const SearchHit& hit) { return std::tie(hit.place, hit.system, hit.database, hit.table.name); });
    std::set<std::string> systems;
    for (const SearchHit& hit : hits) systems.insert(hit.system);
    check_systems(systems, true);
    return hits;
}

ShownTable CatalogReader::show(const std::string& name, std::optional<WallTime> as_of) {
    if (as_of && as_of < state_.layout.horizon) throw Error(Fault::Usage, pruning_of(state_.layout));
    // Changes are printed to the second, and such a time has to show the change.
    const WallTime time =
        std::min(whole_seconds(as_of.value_or(end_of_time)) + std::chrono::seconds(1), end_of_time) - Duration(1);
    bool is_of_many = false;
    const auto holds_then = [&](const Version& version) { return version.start <= time && time < version.end; };
    // A table that existed at the time goes before one that did not.
    std::pair best(false, 0);
    std::vector<Version> found;
    std::vector<std::string> fitting;
    std::vector<std::string> known;
    scan_tables([&](const CatalogEntry& last, std::span<const Version> versions) {
        known.push_back(name.find('.') == std::string::npos ? last.text(EntryField::Name) : last.full_name());
        is_of_many = is_of_many || is_within(name, last);
        const std::pair fit(std::ranges::any_of(versions, holds_then), fit_of(name, last));
        if (fit.second == 0 || fit < best) return;
        if (fit > best) fitting.clear();
        best = fit;
        fitting.push_back(last.full_name());
        found.assign(versions.begin(), versions.end());
    });
    if (fitting.empty() && is_of_many)
        throw Error(Fault::Usage, msg::show_needs_name().with_advice(msg::name_is_of_database(name)));
    if (fitting.empty()) throw unknown_name(name, known);
    std::ranges::sort(fitting);
    if (fitting.size() > 1)
        throw Error(Fault::Usage,
                    msg::catalog_name_ambiguous(name, msg::tables(fitting.size()), fitting[0], fitting[1]));

    const auto later = std::ranges::upper_bound(found, time, {}, &Version::start);
    if (later == found.begin())
        throw Error(Fault::Usage, msg::table_collected_later(fitting[0], to_the_second(later->start)));
    const Version& version = *std::prev(later);
    if (!holds_then(version))
        throw Error(Fault::Usage, msg::table_dropped_before(fitting[0], to_the_second(version.end)));
    ShownTable shown{{state_.layout.columns, version.values}, version.start};
    if (shown.entry[EntryField::PartitionCount]) add_partitions(shown, time);
    check_systems({shown.entry.text(EntryField::System)}, false);
    return shown;
}

void CatalogReader::add_partitions(ShownTable& shown, WallTime time) {
    constexpr std::size_t most_listed = 10;
    const auto snapshot = warehouse_.read(std::string(name_of(CatalogPart::Partitions)));
    if (!snapshot->state()) return;
    const auto id = [&](const char* column) { return snapshot->state()->layout.find(column).value(); };
    const std::vector<ColumnValue> of_table{{id("system"), shown.entry.text(EntryField::System)},
                                            {id("database"), shown.entry.text(EntryField::Database)},
                                            {id("table"), shown.entry.text(EntryField::Name)}};
    const ColumnId name = id("name");
    std::vector<CatalogPartition>& last = shown.last_partitions;
    snapshot->history().scan_versions(
        {.times = {time}, .equal = of_table, .order = VersionOrder::Any}, [&](Version&& version) {
            if (!has_values(version.values, of_table)) return;
            ++shown.partition_count;
            const auto text = [&](const char* column) { return version.values[id(column)].value_or(""); };
            const auto place =
                std::ranges::upper_bound(last, version.values[name].value_or(""), {}, &CatalogPartition::name);
            if (place == last.begin() && last.size() == most_listed) return;
            last.insert(place,
                        {text("name"),
                         text("definition"),
                         text("state"),
                         {parse_number<std::int64_t>(text("row_count")), parse_number<std::int64_t>(text("bytes"))}});
            if (last.size() > most_listed) last.erase(last.begin());
        });
}

std::vector<CatalogEvent> CatalogReader::log(const std::optional<std::string>& name, const TimeSpan& span) {
    std::vector<CatalogEvent> events;
    std::vector<std::string> known;
    std::set<std::string> systems;
    // Of two tables whose names differ only in letter case, the one that is spelled as given is meant.
    std::set<std::string> exact;
    std::set<std::string> in_other_case;
    scan_tables([&](const CatalogEntry& last, std::span<const Version> versions) {
        const std::string full_name = last.full_name();
        if (systems.empty()) known.push_back(full_name);
        if (name && fit_of(*name, last) > 0) {
            (name->ends_with(last.text(EntryField::Name)) ? exact : in_other_case).insert(full_name);
        } else if (name && !is_within(*name, last) && !matches_pattern(*name, full_name) &&
                   !matches_pattern(*name + ".*", full_name)) {
            return;
        }
        systems.insert(last.text(EntryField::System));
        std::ranges::move(events_of(versions, span), std::back_inserter(events));
    });
    // A mistyped name would otherwise pass `--check` for ever.
    if (name && systems.empty()) throw unknown_name(*name, known);
    check_systems(systems, !name);
    // A version from before the horizon has lost its predecessor, and would pass for a creation.
    const std::optional<WallTime>& horizon = state_.layout.horizon;
    if (span.from < horizon) warnings_.push_back({WarningCode::Incomplete, pruning_of(state_.layout)});
    std::erase_if(events, [&](const CatalogEvent& event) {
        return zone_.wall(event.time) <= horizon || (!exact.empty() && in_other_case.contains(event.full_name()));
    });
    std::ranges::sort(events, {}, [](const CatalogEvent& event) {
        return std::tie(event.time, event.system, event.database, event.table);
    });
    return events;
}

std::vector<TableStory> CatalogReader::stories() {
    std::vector<TableStory> all;
    std::set<std::string> systems;
    scan_tables([&](const CatalogEntry& last, std::span<const Version> versions) {
        systems.insert(last.text(EntryField::System));
        for (CatalogEvent& event : all.emplace_back(TableStory{last, events_of(versions, all_time)}).events) {
            if (event.kind == EventKind::TableCreate) event.changes = std::vector<FieldChange>();
        }
    });
    check_systems(systems, true);
    if (state_.layout.horizon) warnings_.push_back({WarningCode::Incomplete, pruning_of(state_.layout)});
    std::ranges::sort(all, {}, [](const TableStory& story) {
        return std::tie(story.events.front().system, story.events.front().database, story.events.front().table);
    });
    return all;
}

}  // namespace gmsync
