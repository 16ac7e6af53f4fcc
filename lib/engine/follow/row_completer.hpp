#pragma once

#include <map>

#include "engine/follow/log_queue.hpp"
#include "policy/fingerprint.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// Takes from the stored row the unchanged cells that a log omits from an update, such as PostgreSQL's TOAST values.
class RowCompleter {
public:
    RowCompleter(TableSnapshot& table, const Layout& layout, const Zone& zone);

    [[nodiscard]] bool is_complete(std::span<const LoggedImage> images) const;
    /// Passes the rows on in order, a part at a time; `sink` must write each part before the next is read. Afterwards
    /// only an old row may lack cells, and none of its key. A change that cannot be completed is left out.
    void complete(const RowBatch& rows, std::span<const LoggedImage> images, const LogQueue::Sink& sink);
    [[nodiscard]] bool has_left_out() const { return lacked_key_ || lacked_row_; }
    [[nodiscard]] bool lacked_key() const { return lacked_key_; }

private:
    /// Maps a key to the row that an update will need, as the changes so far have left it.
    using Latest = std::map<Hash, std::optional<Values>>;

    [[nodiscard]] bool has_key(const LoggedImage& image) const;
    void fetch(Latest& latest) const;
    void complete_part(const RowBatch& rows, std::span<const LoggedImage> images, std::size_t first, Latest& latest,
                       const LogQueue::Sink& sink);

    TableSnapshot& table_;
    std::vector<ColumnId> live_;
    std::vector<std::size_t> key_places_;  ///< indexes into the live columns
    Fingerprinter fingerprinter_;
    std::vector<Fingerprint> fingerprints_;
    /// A log leaves out only large cells, so the number of updates in a part adapts to their size.
    std::size_t updates_per_part_ = 8;
    bool lacked_key_ = false;
    bool lacked_row_ = false;
};

}  // namespace gmsync
