#include "engine/comparison.hpp"

#include <future>

#include "engine/held_audit.hpp"

namespace gmsync {
namespace {

/// Actions are put back into the source's order a stretch of this many rows at a time.
constexpr std::uint64_t rows_per_stretch = 1U << 17U;

Error changed_meanwhile() {
    return {Fault::Transient,
            "the source gave other rows when it was read a second time; if that recurs, sync it when it is quiet"};
}

}  // namespace

Comparison::Comparison(const SourceRows& source, TableReader& held, const Evolution& evolution, Survey& survey,
                       const Workspace& workspace, std::uint64_t spool_disk_bytes)
    : source_(source),
      held_(held),
      evolution_(evolution),
      survey_(survey),
      workspace_(workspace),
      printer_(evolution.layout, workspace.zone),
      spool_(workspace.budget.spool_memory_bytes, spool_disk_bytes),
      matching_(workspace.budget.chunk_bytes),
      actions_(workspace.budget.chunk_bytes / 4),
      gone_(workspace.budget.list_chunk_bytes()) {
    if (evolution.bridge) bridge_.emplace(*evolution.bridge, source.columns(), workspace.zone);
}

std::vector<Print> Comparison::take_source(RowBatch&& rows) {
    std::vector<Print> prints = printer_.print_all(rows);
    survey_.add(rows, prints);
    for (std::size_t row = 0; row < prints.size(); ++row) {
        const Print stored = prints[row];
        if (bridge_) prints[row] = bridge_->print(rows, row);
        matching_.add_source({prints[row], rows_read_++, renewal_of(stored, prints[row], evolution_.column_returned)});
    }
    spool_.add(std::move(rows));
    return prints;
}

void Comparison::take_held(const Held& row, const Print& compared) {
    ++rows_held_;
    matching_.add_held(
        {compared, row.id, row.print == compared ? Renewal::None : Renewal::PrintOnly, row.print.key.first});
}

void Comparison::scan_held() {
    if (evolution_.stored_prints_serve) {
        held_.scan_prints([&](const Held& row) { take_held(row, row.print); });
        return;
    }
    const std::vector<ColumnId>& columns = evolution_.bridge->content;
    Printer printer(*evolution_.bridge, columns, workspace_.zone);
    held_.scan_rows(Presence::Live, columns, [&](const RowBatch& values, std::span<const Held> rows) {
        for (std::size_t row = 0; row < rows.size(); ++row) take_held(rows[row], printer.print(values, row));
    });
}

Comparison::Totals Comparison::compare_whole() {
    return compare_with([this] { scan_held(); });
}

Comparison::Totals Comparison::compare_and_mend(const TableState& state) {
    const auto take = [&](const AuditedRow& row) {
        HeldEntry entry{row.recorded.print, row.recorded.id, Renewal::Rewrite, row.recorded.print.key.first};
        if (row.health == AuditedRow::Health::Sound) entry.renewal = Renewal::None;
        if (row.health == AuditedRow::Health::Lost) entry.renewal = Renewal::Restore;
        // A row that someone added may carry a copy of another's print, and must not be taken for that one.
        const bool was_added = row.recorded.id > state.last_row_id || row.recorded.print.key == Hash();
        if (was_added)
            entry = {{.key = row.actual.key, .born = row.actual.born}, entry.id, Renewal::None, entry.stored_key};
        rows_held_ += entry.renewal == Renewal::Restore ? 0 : 1;
        matching_.add_held(entry);
    };
    return compare_with([&] { audit_held(held_, state, workspace_, {}, take); });
}

Comparison::Totals Comparison::compare_with(const std::function<void()>& read_held) {
    auto held_side = std::async(std::launch::async, read_held);
    source_.read({}, "comparing", [&](RowBatch&& rows) { take_source(std::move(rows)); });
    held_side.get();
    return decide();
}

Comparison::Totals Comparison::compare_recent(std::vector<Since> recent) {
    source_.read(std::move(recent), "reading", [&](RowBatch&& rows) {
        std::vector<Hash> keys;
        for (const Print& print : take_source(std::move(rows))) keys.push_back(print.key);
        for (const Held& row : held_.lookup(Presence::Live, keys)) take_held(row, row.print);
    });
    return decide();
}

Comparison::Totals Comparison::decide() {
    survey_.require_unique_keys(source_);
    Totals totals{.held = rows_held_};
    std::optional<Hash> last_gone_key;
    matching_.pair_all(evolution_.identity, [&](const SourceEntry* source, const HeldEntry* held) {
        if (source == nullptr) {
            last_gone_key = held->print.key;
            if (!counts_as_gone(held->renewal, evolution_.layout)) return;
            gone_.append({.op = Op::Gone, .id = held->id, .held_key = held->stored_key, .print = held->print});
            ++totals.gone;
            return;
        }
        std::optional<ComparedRow> counterpart;
        if (held != nullptr) counterpart = {held->print.content, held->renewal};
        const std::optional<Op> op = op_for({source->print.content, source->renewal}, counterpart);
        if (!op) return;
        const bool takes_key = op == Op::Insert && (held != nullptr || last_gone_key == source->print.key);
        actions_.add(source->ordinal / rows_per_stretch,
                     {source->ordinal, *op, takes_key, held != nullptr ? held->id : 0,
                      held != nullptr ? held->stored_key : 0, source->print.content});
        totals.added += op == Op::Insert ? 1 : 0;
        totals.changed += op == Op::Update ? 1 : 0;
    });
    return totals;
}

void Comparison::for_each_gone(const ChangeSink& sink) {
    gone_.take_each([&](std::vector<Change>&& changes) { sink(RowBatch(), changes); });
}

void Comparison::for_each_changed(const ChangeSink& sink) {
    std::size_t waiting = actions_.size();
    if (waiting == 0) return;

    std::uint64_t ordinal = 0;
    std::vector<Action> stretch;  // latest first
    RowBatch picked(source_.columns().size());
    std::vector<Change> changes;
    const auto flush = [&] {
        sink(picked, changes);
        picked = RowBatch(picked.width());
        changes.clear();
    };
    const auto pick = [&](RowBatch&& rows) {
        for (std::size_t row = 0; row < rows.rows(); ++row, ++ordinal) {
            if (ordinal % rows_per_stretch == 0) {
                stretch = actions_.take(ordinal / rows_per_stretch);
                std::ranges::sort(stretch, std::greater(), &Action::ordinal);
            }
            if (stretch.empty() || stretch.back().ordinal != ordinal) continue;
            const Action action = stretch.back();
            stretch.pop_back();
            const Print print = printer_.print(rows, row);
            if ((bridge_ ? bridge_->print(rows, row) : print).content != action.content) throw changed_meanwhile();
            changes.push_back({.op = action.op,
                               .takes_key = action.takes_key,
                               .row = static_cast<std::uint32_t>(picked.rows()),
                               .id = action.id,
                               .held_key = action.held_key,
                               .print = print});
            picked.add_row(rows, row);
            if (--waiting == 0 || workspace_.budget.batch.reached_by(picked)) flush();
        }
    };
    if (spool_.is_complete()) {
        spool_.replay(pick);
    } else {
        source_.read({}, "fetching changes", pick);
    }
    if (waiting > 0) throw changed_meanwhile();
}

}  // namespace gmsync
