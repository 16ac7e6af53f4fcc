#include "engine/sync/renamed_tables.hpp"

#include "messages/storage_policy.hpp"
#include "policy/naming.hpp"
#include "policy/privacy/column_policy.hpp"
#include "policy/renaming.hpp"

namespace gmsync {
namespace {

TableState under_new_name(TableState state, const TableSpec& spec, std::vector<std::string> taken,
                          const NameRules& rules) {
    std::erase(taken, state.layout.name);
    state.earlier_names.push_back(state.layout.table);
    state.layout.table = state.spec.name = spec.name;
    state.layout.name = table_name(spec.wanted_name(), taken, rules);
    state.spec.target = spec.target;
    state.spec.prefix = spec.prefix;
    state.checkpoint.require_comparison();
    // The new name is a new topic to a broker, which has to begin with all rows.
    state.topic.table_dropped = true;
    return state;
}

std::string hand_history_on(const std::string& earlier, const TableSpec& spec, Warehouse& warehouse,
                            Duration lock_wait) {
    // Taking the old name's lock waits for any run that is still writing under it.
    const std::optional<TableState> state = warehouse.begin(earlier, lock_wait)->state();
    auto transaction = warehouse.begin(spec.name, lock_wait);
    if (transaction->state()) return transaction->state()->layout.name;
    const TableState renamed =
        under_new_name(state.value(), spec, transaction->changes().stored_names(), warehouse.name_rules());
    transaction->changes().take_over_renamed(state->layout, renamed);
    transaction.reset();
    warehouse.integrity().remake_views_and_indexes(spec.name, lock_wait);
    return renamed.layout.name;
}

std::optional<Message> refusal_for_lost_policy(const TableSpec& spec, const TableState& earlier) {
    const std::vector<Message> missing = missing_limits(spec, earlier.spec);
    if (missing.empty()) return std::nullopt;
    const std::string& old_name = earlier.layout.table;
    return msg::renamed_without_policy(old_name, missing).with_advice(msg::copy_policy(spec.name, old_name));
}

}  // namespace

void follow_renamed_tables(RunSetup& setup, Warehouse& warehouse, const TableOptions& options) {
    std::vector<std::string> left_behind;
    for (ChosenTable& table : setup.chosen) {
        const TableSpec& spec = table.spec;
        if (!spec.renamed_from || !table.in_source) continue;
        const std::vector<TableState>& states = setup.inventory.states;
        const auto earlier = std::ranges::find_if(states, [&](const TableState& state) {
            return state.layout.table != spec.name && same_name(state.layout.table, *spec.renamed_from);
        });
        if (earlier == states.end() || setup.inventory.broken.contains(earlier->layout.table)) continue;
        const std::string& old_name = earlier->layout.table;
        const auto tell = [&](const Message& message) {
            setup.renamings.emplace(spec.name, Warning{WarningCode::Renamed, message});
        };
        if (table.in_warehouse) {
            const TableState* own = find_state(states, spec.name);
            if (own != nullptr && std::ranges::count(own->earlier_names, old_name) == 0)
                tell(msg::both_names_archived(old_name, spec.name));
            continue;
        }
        if (const auto refusal = refusal_for_lost_policy(spec, *earlier)) {
            setup.refusals.emplace(spec.name, *refusal);
            continue;
        }
        left_behind.push_back(old_name);
        if (options.effect == Effect::DryRun) {
            tell(msg::table_to_be_renamed(old_name));
            table.in_source = false;
        } else {
            tell(msg::table_was_renamed(old_name, hand_history_on(old_name, spec, warehouse, options.lock_wait)));
            table.in_warehouse = true;
        }
    }
    std::erase_if(setup.chosen,
                  [&](const ChosenTable& table) { return std::ranges::count(left_behind, table.spec.name) > 0; });
}

Refusals refuse_likely_renamed_tables(std::span<const ChosenTable> chosen, std::span<const TableState> archived,
                                      Source& source, std::span<const std::string> source_tables) {
    Refusals refusals;
    for (const TableState& lost : archived) {
        if (std::ranges::count(source_tables, lost.layout.table) > 0) continue;
        Refusals if_alike;
        std::vector<std::string> names;
        for (const ChosenTable& table : chosen) {
            const bool is_new = table.in_source && !table.in_warehouse && table.spec.origin == Origin::Inferred;
            const auto refusal = is_new ? refusal_for_lost_policy(table.spec, lost) : std::nullopt;
            if (!refusal) continue;
            if_alike.emplace(table.spec.name, *refusal);
            names.push_back(table.spec.name);
        }
        if (names.empty()) continue;
        for (const Schema& schema : source.describe(names)) {
            if (has_same_columns(schema, lost.layout, lost.spec)) refusals.insert(if_alike.extract(schema.table));
        }
    }
    return refusals;
}

}  // namespace gmsync
