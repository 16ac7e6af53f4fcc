#pragma once

#include <algorithm>
#include <tuple>

#include "engine/common/partitions.hpp"
#include "engine/common/read_ahead.hpp"
#include "model/row_batch.hpp"
#include "policy/pairing.hpp"

namespace gmsync {

/// Pairs the source's rows with the warehouse's, in flat memory and without relying on the order of either. Both entry
/// types have a member `fingerprint`. The two sides may be added from different threads.
template <typename SourceEntry, typename StoredEntry>
class Matching {
public:
    explicit Matching(std::size_t chunk_bytes) : source_(chunk_bytes), stored_(chunk_bytes) {}

    void add_source(const SourceEntry& entry) { source_.add(partition_of(entry.fingerprint.key), entry); }
    void add_stored(const StoredEntry& entry) { stored_.add(partition_of(entry.fingerprint.key), entry); }

    /// Calls `visit(const SourceEntry*, const StoredEntry*)` for every row, with null for a side that lacks it.
    template <typename Visit>
    void pair_all(Identity identity, const Visit& visit) {
        // Sorting is most of the work, so another thread does that of one side.
        ReadAhead<StoredPartition> stored_side(BatchLimit().bytes, [&](const auto& push) {
            for (std::size_t partition = 0; partition < key_partitions; ++partition)
                push({sorted(stored_.take(partition))});
        });
        for (std::size_t partition = 0; partition < key_partitions; ++partition) {
            const std::vector<SourceEntry> source = sorted(source_.take(partition));
            const std::vector<StoredEntry> stored = stored_side.next().value().entries;
            for (std::size_t at_source = 0, at_stored = 0; at_source < source.size() || at_stored < stored.size();) {
                const bool from_source = at_stored == stored.size() ||
                                         (at_source < source.size() &&
                                          source[at_source].fingerprint.key < stored[at_stored].fingerprint.key);
                const Hash key = from_source ? source[at_source].fingerprint.key : stored[at_stored].fingerprint.key;
                gather(source, at_source, key, source_group_);
                gather(stored, at_stored, key, stored_group_);
                pair_rows(source_group_, stored_group_, identity, pairs_);
                for (const Pair pair : pairs_) {
                    visit(pair.source == Pair::none ? nullptr : &source[at_source + pair.source],
                          pair.stored == Pair::none ? nullptr : &stored[at_stored + pair.stored]);
                }
                at_source += source_group_.size();
                at_stored += stored_group_.size();
            }
        }
    }

private:
    struct StoredPartition {
        std::vector<StoredEntry> entries;

        [[nodiscard]] std::size_t bytes() const { return entries.size() * sizeof(StoredEntry); }
    };

    template <typename Entry>
    static std::vector<Entry> sorted(std::vector<Entry> entries) {
        std::ranges::sort(entries, [](const Entry& left, const Entry& right) {
            if (left.fingerprint.key.first != right.fingerprint.key.first)
                return left.fingerprint.key.first < right.fingerprint.key.first;
            return std::tie(left.fingerprint.key, left.fingerprint.content) <
                   std::tie(right.fingerprint.key, right.fingerprint.content);
        });
        return entries;
    }

    template <typename Entry>
    static void gather(const std::vector<Entry>& entries, std::size_t from, Hash key, std::vector<Fingerprint>& group) {
        group.clear();
        for (; from < entries.size() && entries[from].fingerprint.key == key; ++from)
            group.push_back(entries[from].fingerprint);
    }

    Partitions<SourceEntry> source_;
    Partitions<StoredEntry> stored_;
    std::vector<Fingerprint> source_group_;
    std::vector<Fingerprint> stored_group_;
    std::vector<Pair> pairs_;
};

}  // namespace gmsync
