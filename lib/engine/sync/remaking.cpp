#include "engine/sync/remaking.hpp"

#include "messages/recovery.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

std::optional<Warning> try_remaking(const MessageArgument& missing, Effect effect, const MessageCode<1>& done,
                                    const std::function<std::vector<std::string>()>& remake) {
    if (effect == Effect::DryRun) return Warning{WarningCode::Remade, msg::objects_to_remake(missing)};
    try {
        const std::vector<std::string> made = remake();
        return made.empty() ? std::nullopt : std::optional(Warning{WarningCode::Remade, done(join(made))});
    } catch (const Error& error) {
        return Warning{WarningCode::Remade, msg::objects_not_remade(missing, error.message())};
    }
}

}  // namespace

std::optional<Warning> remake_system_objects(Warehouse& warehouse, const Inventory& inventory, Effect effect,
                                             Duration lock_wait) {
    if (!inventory.needs_system_objects) return std::nullopt;
    const std::vector<std::string>& tables = inventory.missing_system_tables;
    return try_remaking(tables.empty() ? MessageArgument(msg::system_indexes_or_meta()) : join(tables), effect,
                        tables.empty() ? msg::objects_remade : msg::system_objects_remade,
                        [&] { return warehouse.integrity().remake_system_objects(lock_wait); });
}

std::optional<Warning> remake_views_and_indexes(Warehouse& warehouse, const Inventory& inventory,
                                                const std::string& table, Effect effect, Duration lock_wait) {
    const auto missing = inventory.missing_derived.find(table);
    const auto remake = [&] { return warehouse.integrity().remake_views_and_indexes(table, lock_wait); };
    if (missing != inventory.missing_derived.end())
        return try_remaking(join(missing->second), effect, msg::objects_remade, remake);
    if (effect == Effect::DryRun || !inventory.outdated.contains(table)) return std::nullopt;
    try {
        remake();
    } catch (const Error& error) {
        return Warning{WarningCode::Remade, msg::old_index_not_replaced(error.message())};
    }
    return std::nullopt;
}

}  // namespace gmsync
