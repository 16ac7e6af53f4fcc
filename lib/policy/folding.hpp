#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/change.hpp"

namespace gmsync {

/// Lists the changes' indexes in the order of their rows' ids. The changes to one row keep their order.
std::vector<std::size_t> order_by_row(std::span<const Change> changes);

/// Folds any number of changes to each row into three rounds, none of which writes a row twice: its first change, its
/// last update, and its removal. Updates in between are Superseded. Each round is in the order of the rows' ids, which
/// is much the order of their pages.
std::array<std::vector<Change>, 3> fold_changes(std::span<const Change> changes);

}  // namespace gmsync
