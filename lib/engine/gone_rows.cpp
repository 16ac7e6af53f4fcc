#include "engine/gone_rows.hpp"

namespace gmsync {

void GoneRows::confirm(Comparison& second, const Survey& survey, std::size_t chunk_bytes) {
    // By print and not by id: of several equal rows, the two may each have picked another.
    Matching<Change, Change> both(chunk_bytes);
    first_.for_each_gone([&](const RowBatch& /*none*/, const std::vector<Change>& changes) {
        for (const Change& change : changes) both.add_held(change);
    });
    second.for_each_gone([&](const RowBatch& /*none*/, const std::vector<Change>& changes) {
        for (const Change& change : changes) both.add_source(change);
    });
    confirmed_.emplace(chunk_bytes * 32);
    both.pair_all(Identity::Key, [&](const Change* later, const Change* earlier) {
        if (later != nullptr && earlier != nullptr && later->print == earlier->print) confirmed_->append(*earlier);
    });
    count_ = static_cast<std::int64_t>(confirmed_->size());
    source_rows_ = std::max(source_rows_, survey.rows());
    floor_ = std::min(floor_, survey.floor());
}

void GoneRows::for_each(const Comparison::ChangeSink& sink) {
    if (!confirmed_) return first_.for_each_gone(sink);
    for (std::size_t piece = 0; piece < confirmed_->count(); ++piece) {
        std::vector<Change> changes = confirmed_->take(piece);
        sink(RowBatch(), changes);
    }
}

}  // namespace gmsync
