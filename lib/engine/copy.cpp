#include "engine/counter.hpp"
#include "engine/upkeep.hpp"
#include "policy/naming.hpp"
#include "policy/seal.hpp"

namespace gmsync {
namespace {

struct Digests {
    Seal rows;
    Seal versions;

    bool operator==(const Digests&) const = default;
};

/// Hands records on a batch at a time.
template <typename Record>
class Relay {
public:
    explicit Relay(std::function<void(std::span<const Record>)> put) : put_(std::move(put)) {}

    void add(Record&& record) {
        bytes_ += bytes_of(record.values);
        records_.push_back(std::move(record));
        if (bytes_ >= BatchLimit().bytes) flush();
    }
    void flush() {
        if (!records_.empty()) put_(records_);
        records_.clear();
        bytes_ = 0;
    }

private:
    std::function<void(std::span<const Record>)> put_;
    std::vector<Record> records_;
    std::size_t bytes_ = 0;
};

/// Reads all of a table, and stores it in `to` if there is one.
Digests read_through(TableReader& from, Load* to, const ProgressSink& progress) {
    const TableState& state = from.state().value();
    const bool has_zipper = state.layout.zipper != ZipperState::None;
    Counter counter(progress, {state.layout.table, to != nullptr ? "copying" : "comparing", 0,
                               state.live_rows * (has_zipper ? 2 : 1) + state.gone.count + state.closed.count});
    Digests digests;
    Relay<StoredRow> rows([&](std::span<const StoredRow> batch) { to->put_rows(batch); });
    from.scan_stored({}, [&](StoredRow&& row) {
        ++counter;
        digests.rows += {1, digest_of(row)};
        if (to != nullptr) rows.add(std::move(row));
    });
    rows.flush();
    if (!has_zipper) return digests;
    Relay<Version> versions([&](std::span<const Version> batch) { to->put_versions(batch); });
    from.scan_versions({.order = VersionOrder::Any}, [&](Version&& version) {
        ++counter;
        digests.versions += {1, digest_of(version)};
        if (to != nullptr) versions.add(std::move(version));
    });
    versions.flush();
    return digests;
}

Seal read_book_through(WholeWarehouse& from, WholeWarehouse* to, const std::string& book) {
    Seal digest;
    from.scan_book(book, [&](RowBatch&& rows) {
        for (std::size_t row = 0; row < rows.rows(); ++row) digest += {1, digest_of(rows, row)};
        if (to != nullptr) to->put_book(book, rows);
    });
    return digest;
}

Error copy_differs(const std::string& table) {
    return {Fault::Failed,
            "{}: its copy does not read back as the original, so nothing was kept; run `gmsync verify` to see whether "
            "the original is damaged",
            table};
}

std::vector<Warning> renamings(const Layout& was, const Layout& moved) {
    std::vector<Warning> warnings;
    const auto note = [&](const std::string& from, const std::string& to) {
        if (from != to)
            warnings.push_back(
                {WarningCode::Renamed, fmt::format("'{}' is reserved or too long there, and became '{}'", from, to)});
    };
    note(was.name, moved.name);
    for (const ColumnId id : was.all_columns()) note(was.columns[id].name, moved.columns[id].name);
    return warnings;
}

}  // namespace

std::vector<UpkeepResult> copy_archive(const UpkeepJob& job, Warehouse& destination) {
    const Binding binding = job.warehouse.binding().value();
    const auto from = job.warehouse.read_whole();
    const auto to = destination.make_whole(binding, job.lock_wait);
    std::vector<UpkeepResult> results;
    for (const TableState& state : from->tables()) {
        const std::string& table = state.layout.table;
        Commit commit{.state = state};
        auto load = to->begin(table);
        commit.state.layout = load->reshape(moved_to(state.layout, load->stored_names(), destination.name_rules()));
        const Digests digests = read_through(*from->read(table), load.get(), job.progress);
        std::vector<Warning> warnings = renamings(state.layout, commit.state.layout);
        for (Warning& warning : load->warnings()) warnings.push_back(std::move(warning));
        load->commit(commit);
        load.reset();
        if (read_through(*to->read(table), nullptr, job.progress) != digests) throw copy_differs(table);
        results.push_back(
            {.table = table,
             .counts = {digests.rows.count, digests.versions.count, state.topic.last - state.topic.first + 1},
             .warnings = std::move(warnings)});
    }
    for (const std::string& book : from->books()) {
        if (job.progress) job.progress({book, "copying"});
        const Seal digest = read_book_through(*from, to.get(), book);
        if (read_book_through(*to, nullptr, book) != digest) throw copy_differs(book);
    }
    to->commit();
    return results;
}

}  // namespace gmsync
