#include "policy/fingerprint.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>

namespace gmsync {

static_assert(std::endian::native == std::endian::little, "prints hold little-endian numbers");

namespace {

/// NULL, empty or zero: not filled in yet.
bool is_blank(Cell cell) {
    return !cell || cell->find_first_not_of("0-:./ T") == std::string_view::npos;
}

}  // namespace

Recipe Recipe::of(const Layout& layout) {
    Recipe recipe{.content = layout.live_columns(),
                  .key = layout.key,
                  .age = layout.age,
                  .age_is_created = layout.created.has_value()};
    std::ranges::sort(recipe.key);
    return recipe;
}

std::size_t position_of(ColumnId id, std::span<const ColumnId> columns) {
    const auto found = std::ranges::find(columns, id);
    if (found == columns.end()) throw std::logic_error("a batch lacks a column that is needed");
    return found - columns.begin();
}

Printer::Printer(const Recipe& recipe, std::span<const ColumnId> columns, const Zone& zone)
    : columns_(columns.begin(), columns.end()), zone_(zone) {
    const auto slot = [&](ColumnId id) { return Slot{static_cast<std::uint32_t>(id), position_of(id, columns)}; };
    std::ranges::transform(recipe.content, std::back_inserter(content_), slot);
    std::ranges::transform(recipe.key, std::back_inserter(key_), slot);
    if (recipe.age) age_ = position_of(*recipe.age, columns);
    if (!recipe.age_is_created || key_.empty()) return;
    key_and_created_ = key_;
    key_and_created_.push_back(slot(recipe.age.value()));
}

Hash Printer::hash(const std::vector<Slot>& slots, const RowBatch& rows, std::size_t row) {
    constexpr std::size_t prefix_size = 2 * sizeof(std::uint32_t);
    std::size_t used = 0;
    for (const Slot& slot : slots) {
        const Cell cell = rows.at(row, slot.position);
        if (!cell) continue;
        if (buffer_.size() < used + prefix_size + cell->size()) buffer_.resize(used + prefix_size + cell->size());
        const std::array prefix{slot.id, static_cast<std::uint32_t>(cell->size())};
        std::memcpy(buffer_.data() + used, prefix.data(), prefix_size);
        std::memcpy(buffer_.data() + used + prefix_size, cell->data(), cell->size());
        used += prefix_size + cell->size();
    }
    const XXH128_hash_t digest = XXH3_128bits(buffer_.data(), used);
    return {static_cast<std::int64_t>(digest.low64), static_cast<std::int64_t>(digest.high64)};
}

Print Printer::print(const RowBatch& rows, std::size_t row) {
    Print result;
    result.content = hash(content_, rows, row);
    result.key = key_.empty() ? result.content : hash(key_, rows, row);
    if (age_) result.born = read_stamp(rows.at(row, *age_), zone_).value_or(Print::undated);
    if (!result.birth() && !key_and_created_.empty() && !is_blank(rows.at(row, *age_)))
        result.key = hash(key_and_created_, rows, row);
    return result;
}

std::vector<Print> Printer::print_all(const RowBatch& rows) {
    std::vector<Print> prints(rows.rows());
    for (std::size_t row = 0; row < prints.size(); ++row) prints[row] = print(rows, row);
    return prints;
}

}  // namespace gmsync
