#pragma once

#include <algorithm>
#include <span>

namespace gmsync {

/// Calls `use` with each batch of at most `size` items.
template <typename Item, typename Use>
void in_batches(std::span<const Item> items, std::size_t size, const Use& use) {
    for (std::size_t first = 0; first < items.size(); first += size)
        use(items.subspan(first, std::min(size, items.size() - first)));
}

}  // namespace gmsync
