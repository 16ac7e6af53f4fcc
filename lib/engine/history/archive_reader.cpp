#include "engine/history/archive_reader.hpp"

#include "engine/common/clocks.hpp"
#include "messages/common.hpp"
#include "messages/history.hpp"
#include "model/text.hpp"
#include "policy/meanings.hpp"

namespace gmsync {
namespace {

/// A foreign key to another column than the table's key cannot be looked up.
std::vector<ForeignKey> usable_foreign_keys(const TableState& state, std::span<const TableState> all) {
    std::vector<ForeignKey> keys = state.foreign_keys;
    std::erase_if(keys, [&](const ForeignKey& key) {
        const TableState* other = find_state(all, key.table);
        if (other == nullptr || other->layout.key.size() != 1) return true;
        return !key.referenced_column.empty() && other->layout.find(key.referenced_column) != other->layout.key.front();
    });
    return keys;
}

std::vector<ArchivedTable> archived_tables(const Inventory& inventory, const Descriptors& descriptors) {
    const std::vector<TableState> states = usable_tables(inventory);
    std::vector<ArchivedTable> tables;
    for (const ChosenTable& chosen :
         choose_tables({.disabled_too = true, .catalog_too = true}, descriptors, {}, states)) {
        const TableState* state = chosen.in_warehouse ? find_state(states, chosen.spec.name) : nullptr;
        if (state == nullptr || state->checkpoint.loading) continue;
        tables.push_back(
            {*state, chosen.spec, meanings_of(chosen.spec, state->layout, usable_foreign_keys(*state, states))});
        // A column's or a partition's name alone does not say whose it is.
        if (state->spec.origin == Origin::Catalog) tables.back().meanings.label = state->layout.key;
    }
    return tables;
}

/// Collects the tables that share a day, so that one warning serves them all.
class TablesByDay {
public:
    void add(const std::string& table, WallTime time) {
        auto& [latest, tables] = days_[start_of_day(time)];
        latest = std::max(latest, time);
        tables.push_back(table);
    }
    void warn(ArchiveReader& archive, const MessageCode<2>& message) const {
        for (const auto& [day, group] : days_)
            archive.warn(WarningCode::Incomplete, message(msg::some_tables(group.second), to_the_minute(group.first)));
    }

private:
    std::map<WallTime, std::pair<WallTime, std::vector<std::string>>> days_;
};

}  // namespace

ArchiveReader::ArchiveReader(Warehouse& warehouse, Warehouse& for_names, const Descriptors& descriptors)
    : warehouse_(warehouse),
      zone_(warehouse.binding().value().zone),
      inventory_(warehouse.integrity().inventory()),
      tables_(archived_tables(inventory_, descriptors)),
      names_(for_names, tables_, zone_) {}

Instant ArchiveReader::now() const {
    Instant latest = host_now();
    for (const ArchivedTable& table : tables_) latest = std::max(latest, time_now(table.state));
    return latest;
}

void ArchiveReader::check_descriptor(const ArchivedTable& table) {
    const auto complain = [&](const Message& cause) {
        warn(WarningCode::UnmatchedPattern,
             msg::about_table(table.name(), cause.with_advice(msg::correct_column_name(table.name()))));
    };
    for (const std::string& column : table.meanings.missing) complain(msg::meaning_column_missing(column));
    for (const auto& reference : table.spec.references) {
        const auto is_referred_to = [&](const ArchivedTable* other) {
            return same_name(other->name(), reference.second);
        };
        if (!reference.second.empty() && std::ranges::none_of(names_.labelled_tables(), is_referred_to))
            complain(msg::reference_has_no_names(reference.second));
    }
}

std::vector<const ArchivedTable*> ArchiveReader::choose(const Selection& selection) {
    std::vector<const ArchivedTable*> chosen;
    for (const TableState& state : choose_archived_tables(selection, all_archived_tables(inventory_))) {
        const std::string& name = state.layout.table;
        if (const auto found = std::ranges::find(tables_, name, &ArchivedTable::name); found != tables_.end()) {
            chosen.push_back(&*found);
            check_descriptor(*found);
            continue;
        }
        const auto broken = inventory_.broken.find(name);
        const Error why =
            broken != inventory_.broken.end() ? damaged_table(name, broken->second.cause) : unfinished_load();
        if (selection.tables.size() == 1) throw Error(Fault::Failed, msg::about_table(name, why.message()));
        warn(WarningCode::Incomplete, msg::table_left_out(name, why.message()));
    }
    return chosen;
}

void ArchiveReader::check_coverage(std::span<const ArchivedTable* const> tables, std::optional<WallTime> from,
                                   std::optional<WallTime> to) {
    const TimeSpan span = span_of(from, to);
    const auto overlaps = [&](WallTime start, WallTime end) { return start <= span.to && end >= span.from; };
    TablesByDay late_rows;
    TablesByDay late_changes;
    TablesByDay stale;
    std::vector<std::string> filtered;
    for (const ArchivedTable* table : tables) {
        const TableState& state = table->state;
        const std::optional<WallTime> start = state.reaches_back_to();
        if ((from || state.layout.horizon) && start > span.from)
            (state.layout.is_history() ? late_rows : late_changes).add(table->name(), *start);
        if (!state.layout.filter_columns.empty()) filtered.push_back(table->name());
        const WallTime last_run = zone_.wall(state.checkpoint.data_as_of());
        if (table->spec.enabled && std::min(span.to, zone_.wall(now())) - last_run > one_day)
            stale.add(table->name(), last_run);
        for (const Gap& gap : state.gaps ? *state.gaps : read(*table)->history().gaps()) {
            if (overlaps(zone_.wall(gap.start), zone_.wall(gap.end)))
                warn(WarningCode::Gap, msg::span_has_gap(table->name(), to_the_minute(zone_.wall(gap.start)),
                                                         to_the_minute(zone_.wall(gap.end))));
        }
        for (const Pause& pause : state.zipper_pauses) {
            const WallTime end = pause.end.value_or(last_run);
            if (!state.layout.is_history() && overlaps(pause.start, end))
                warn(WarningCode::Incomplete,
                     msg::span_has_pause(table->name(), to_the_minute(pause.start), to_the_minute(end)));
        }
    }
    late_rows.warn(*this, msg::archive_begins_later);
    late_changes.warn(*this, msg::changes_begin_later);
    stale.warn(*this, msg::archive_ends_earlier);
    if (!filtered.empty()) warn(WarningCode::Incomplete, msg::archive_is_filtered(msg::some_tables(filtered)));
}

TimeSpan span_of(std::optional<WallTime> from, std::optional<WallTime> to) {
    constexpr WallTime earliest = std::chrono::local_days(std::chrono::year(1000) / 1 / 1);
    constexpr WallTime latest = end_of_time - Duration(1);
    return {std::clamp(from.value_or(earliest), earliest, latest), std::clamp(to.value_or(latest), earliest, latest)};
}

RowFilter born_in(const ArchivedTable& table, const TimeSpan& span) {
    // A row that is fetched by an index costs about as much as eight that are scanned.
    constexpr int cost_of_index = 8;
    const WallTime last = table.state.checkpoint.latest_time;
    const WallTime first = table.state.reaches_back_to().value_or(last);
    const Duration asked = std::min(span.to, last) - std::max(span.from, first);
    return {.born = span, .is_few_days = asked * cost_of_index < last - first};
}

}  // namespace gmsync
