#pragma once

#include <algorithm>
#include <tuple>

#include "engine/partitions.hpp"
#include "policy/pairing.hpp"

namespace gmsync {

/// Pairs the rows of a source with those of a warehouse, in flat memory and without relying on either's order.
/// Both entry types have a member `print`. The two sides may be added from different threads.
template <typename SourceEntry, typename HeldEntry>
class Matching {
public:
    explicit Matching(std::size_t chunk_bytes) : source_(chunk_bytes), held_(chunk_bytes) {}

    void add_source(const SourceEntry& entry) { source_.add(partition_of(entry.print.key), entry); }
    void add_held(const HeldEntry& entry) { held_.add(partition_of(entry.print.key), entry); }

    /// Calls `visit(const SourceEntry*, const HeldEntry*)` for every row; one is null for a row on one side only.
    template <typename Visit>
    void pair_all(Identity identity, const Visit& visit) {
        for (std::size_t partition = 0; partition < key_partitions; ++partition) {
            const std::vector<SourceEntry> source = sorted(source_.take(partition));
            const std::vector<HeldEntry> held = sorted(held_.take(partition));
            for (std::size_t s = 0, h = 0; s < source.size() || h < held.size();) {
                const bool from_source =
                    h == held.size() || (s < source.size() && source[s].print.key < held[h].print.key);
                const Hash key = from_source ? source[s].print.key : held[h].print.key;
                gather(source, s, key, source_group_);
                gather(held, h, key, held_group_);
                pair_rows(source_group_, held_group_, identity, pairs_);
                for (const Pair pair : pairs_) {
                    visit(pair.source == Pair::none ? nullptr : &source[s + pair.source],
                          pair.held == Pair::none ? nullptr : &held[h + pair.held]);
                }
                s += source_group_.size();
                h += held_group_.size();
            }
        }
    }

private:
    template <typename Entry>
    static std::vector<Entry> sorted(std::vector<Entry> entries) {
        std::ranges::sort(entries, [](const Entry& left, const Entry& right) {
            if (left.print.key.first != right.print.key.first) return left.print.key.first < right.print.key.first;
            return std::tie(left.print.key, left.print.content) < std::tie(right.print.key, right.print.content);
        });
        return entries;
    }

    template <typename Entry>
    static void gather(const std::vector<Entry>& entries, std::size_t from, Hash key, std::vector<Print>& group) {
        group.clear();
        for (; from < entries.size() && entries[from].print.key == key; ++from) group.push_back(entries[from].print);
    }

    Partitions<SourceEntry> source_;
    Partitions<HeldEntry> held_;
    std::vector<Print> source_group_;
    std::vector<Print> held_group_;
    std::vector<Pair> pairs_;
};

}  // namespace gmsync
