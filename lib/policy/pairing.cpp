#include "policy/pairing.hpp"

#include <algorithm>

namespace gmsync {
namespace {

using namespace std::chrono_literals;

/// Tells whether ALTER TABLE could have turned one time into the other, by rounding it or by reading it in another
/// zone.
bool could_be_converted(WallTime from, WallTime to) {
    const Duration moved = std::chrono::abs(to - from);
    if (to == start_of_day(to) && moved < one_day) return true;
    const Duration off_the_quarter = moved % 15min;
    return moved <= 15h && (off_the_quarter < 1s || off_the_quarter > 15min - 1s);
}

}  // namespace

bool is_same_row(const Fingerprint& source, const Fingerprint& stored, Identity identity) {
    if (identity == Identity::Key || !stored.birth() || stored.born == source.born) return true;
    return identity == Identity::KeyAndConvertedBirth && source.birth() && could_be_converted(stored.born, source.born);
}

void pair_rows(std::span<const Fingerprint> source, std::span<const Fingerprint> stored, Identity identity,
               std::vector<Pair>& pairs) {
    pairs.clear();
    std::vector<std::size_t> changed;
    std::vector<std::size_t> unmatched;
    std::size_t at_source = 0;
    std::size_t at_stored = 0;
    while (at_source < source.size() || at_stored < stored.size()) {
        if (at_stored == stored.size() ||
            (at_source < source.size() && source[at_source].content < stored[at_stored].content)) {
            changed.push_back(at_source++);
        } else if (at_source == source.size() || stored[at_stored].content < source[at_source].content) {
            unmatched.push_back(at_stored++);
        } else {
            pairs.push_back({at_source++, at_stored++});
        }
    }
    std::vector<std::size_t> added;
    for (const std::size_t row : changed) {
        const auto same = std::ranges::find_if(
            unmatched, [&](std::size_t other) { return is_same_row(source[row], stored[other], identity); });
        if (same == unmatched.end()) {
            added.push_back(row);
        } else {
            pairs.push_back({row, *same});
            unmatched.erase(same);
        }
    }
    for (const std::size_t row : unmatched) pairs.push_back({Pair::none, row});
    for (const std::size_t row : added) pairs.push_back({row, Pair::none});
}

bool is_return(const Fingerprint& row, const Fingerprint& gone, Identity identity) {
    if (row.key != gone.key) return false;
    const bool dated = identity != Identity::Key && gone.birth();
    return dated ? row.born == gone.born : row.content == gone.content;
}

}  // namespace gmsync
