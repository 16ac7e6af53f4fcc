#include "policy/retention_cause.hpp"

#include <algorithm>
#include <cmath>

#include "policy/floor.hpp"

namespace gmsync {
namespace {

constexpr Duration same_start = 2 * one_day;
constexpr std::int64_t fewest_telling_rows = 5;
constexpr double plausible_chance = 0.01;

/// Of the dated tables other than `except`, the one with the lowest floor.
std::optional<Witness> furthest_back(std::span<const Holding> site, std::string_view except = {}) {
    std::optional<Witness> furthest;
    for (const Holding& other : site) {
        if (!other.extent || other.spec.name == except) continue;
        if (!furthest || other.extent->floor < furthest->floor) furthest = {other.spec.name, other.extent->floor};
    }
    return furthest;
}

bool reaches_clearly_further(const std::optional<Witness>& other, WallTime floor, WallTime now) {
    return other && floor - other->floor > std::max(same_start, (now - floor) / 5);
}

/// The first table to start, if all start together although their retentions differ. A quiet one may start late.
std::optional<Witness> common_start(std::span<const Holding> site, WallTime now) {
    std::optional<Witness> first = furthest_back(site);
    std::vector<Retention> retentions;
    for (const Holding& table : site) {
        if (!table.extent) continue;
        // A rebuild leaves no older row behind.
        if (table.extent->oldest < first->floor) return std::nullopt;
        if (table.extent->floor - first->floor <= same_start) {
            retentions.push_back(table.spec.retention);
        } else if (!is_quiet(*table.extent, now - first->floor, now)) {
            return std::nullopt;
        }
    }
    if (std::ranges::adjacent_find(retentions, std::not_equal_to()) == retentions.end()) return std::nullopt;
    return first;
}

std::optional<Diagnosis> by_earlier_syncs(const Holding& table, WallTime now) {
    const auto seen = table.seen_retention();
    const auto documented = table.spec.retention.documented();
    if (!seen) return std::nullopt;
    if (documented && falls_short(*seen, *documented)) return {{Cause::ShortRetention, Ground::SeenEarlyPurge}};
    // What was seen is only an upper bound, and does not explain a busy table that holds less than it should.
    if (documented && falls_short(now - table.extent->floor, *documented) && !is_quiet(*table.extent, *documented, now))
        return std::nullopt;
    return {{Cause::Cleanup, Ground::SeenPurge}};
}

Diagnosis against_documented(const Holding& table, Duration documented, std::span<const Holding> site, WallTime now) {
    const Extent& extent = *table.extent;
    if (exceeds(now - extent.floor, documented)) return {Cause::NoPurge, Ground::HoldsMore};
    if (!falls_short(now - extent.floor, documented)) return {Cause::Cleanup, Ground::HoldsDocumented};
    if (const auto first = common_start(site, now)) return {Cause::Rebuilt, Ground::CommonStart, first};
    if (is_quiet(extent, documented, now)) return {Cause::Unknown, Ground::Quiet};
    if (extent.stragglers > 0) return {Cause::ShortRetention, Ground::Stragglers};
    const auto other = furthest_back(site, table.spec.name);
    if (!reaches_clearly_further(other, extent.floor, now)) return {Cause::Unknown, Ground::NothingToCompare};
    return {Cause::ShortRetention, Ground::OthersReachFurther, other};
}

Diagnosis against_others(const Holding& table, std::span<const Holding> site, WallTime now) {
    const auto other = furthest_back(site, table.spec.name);
    if (reaches_clearly_further(other, table.extent->floor, now))
        return {Cause::Unknown, Ground::UndocumentedStart, other};
    if (other) return {Cause::NoPurge, Ground::ReachesAsFar, other};
    if (table.spec.retention.kind == Retention::Kind::None && table.extent->stragglers == 0)
        return {Cause::NoPurge, Ground::NoSignOfPurge};
    return {Cause::Unknown, Ground::NothingToCompare};
}

}  // namespace

bool is_quiet(const Extent& extent, Duration expected, WallTime now) {
    const Duration held = now - extent.floor;
    if (extent.rows < fewest_telling_rows || now - extent.newest > std::max(held / 2, one_day)) return true;
    // The chance that rows which come at random times all fall within what it holds.
    const double share = static_cast<double>(held.count()) / static_cast<double>(expected.count());
    return std::pow(share, static_cast<double>(extent.rows)) > plausible_chance;
}

Diagnosis diagnose(const Holding& table, std::span<const Holding> site, WallTime now) {
    if (!table.is_history()) return {Cause::NotHistory, Ground::NotHistory};
    if (!table.was_read()) return {Cause::Unknown, Ground::Unreadable};
    if (table.range.rows == 0) return {Cause::Empty, Ground::Empty};
    if (!table.extent) return {Cause::Unknown, table.range_column ? Ground::Undated : Ground::NoTimeColumn};
    if (const auto proven = by_earlier_syncs(table, now)) return *proven;
    const auto documented = table.spec.retention.documented();
    return documented ? against_documented(table, *documented, site, now) : against_others(table, site, now);
}

}  // namespace gmsync
