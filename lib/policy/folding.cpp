#include "policy/folding.hpp"

#include <algorithm>
#include <numeric>

#include "policy/changes.hpp"

namespace gmsync {
namespace {

/// `changes` are all to one row, and only the first may be a Fill.
void fold_row(std::span<Change> changes, std::array<std::vector<Change>, 3>& rounds) {
    auto& [firsts, updates, removals] = rounds;
    const Change& first = firsts.emplace_back(changes.front());
    std::optional<WallTime> open_since = traits(first.op).opens_version ? first.boundary : first.open_since;

    const bool ends_in_removal = changes.size() > 1 && changes.back().op == Op::Gone;
    const std::span<Change> later = changes.subspan(1, changes.size() - (ends_in_removal ? 2 : 1));
    for (std::size_t i = 0; i < later.size(); ++i) {
        Change& update = updates.emplace_back(later[i]);
        if (i + 1 < later.size()) {
            update.op = Op::Superseded;
            update.closed_at = later[i + 1].boundary;
        } else {
            update.closed_at = later.front().boundary;
            update.open_since = open_since;
            open_since = update.boundary;
        }
    }
    if (ends_in_removal) removals.emplace_back(changes.back()).open_since = open_since;
}

}  // namespace

std::vector<std::size_t> order_by_row(std::span<const Change> changes) {
    std::vector<std::size_t> order(changes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return changes[index].id; });
    return order;
}

std::array<std::vector<Change>, 3> fold_changes(std::span<const Change> changes) {
    std::array<std::vector<Change>, 3> rounds;
    std::vector<Change> of_row;
    for (const std::size_t index : order_by_row(changes)) {
        const Change& change = changes[index];
        if (!change.replaces && !of_row.empty()) {
            fold_row(of_row, rounds);
            of_row.clear();
        }
        if (change.replaces && change.op == Op::Fill) {
            of_row.back().row = change.row;
            of_row.back().fingerprint = change.fingerprint;
        } else {
            of_row.push_back(change);
        }
    }
    if (!of_row.empty()) fold_row(of_row, rounds);
    return rounds;
}

}  // namespace gmsync
