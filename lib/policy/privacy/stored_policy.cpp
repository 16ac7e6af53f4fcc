#include "policy/privacy/stored_policy.hpp"

#include "messages/storage_policy.hpp"
#include "policy/privacy/column_policy.hpp"
#include "policy/widening.hpp"

namespace gmsync {
namespace {

bool has_role(const Layout& layout, const TableSpec& spec, ColumnId id) {
    return layout.created == id || layout.age == id || (spec.cursor && layout.find(*spec.cursor) == id);
}

Error sync_first(const Column& column, const TableSpec& spec) {
    return {Fault::Failed, msg::sync_policy_first(column.source_name, spec.name)};
}

}  // namespace

StoredPolicy::StoredPolicy(const TableSpec& spec, const TableState& state, const Zone& zone) : layout_(state.layout) {
    for (const ColumnId id : layout_.all_columns()) {
        if (is_left_out(spec, state, id)) {
            leave_out(id, spec);
            continue;
        }
        Column& column = layout_.columns[id];
        const SourceColumn masked{.masks = masks_of(spec, column.source_name, column.type)};
        if (masked.masks.empty()) continue;
        if (column.state == ColumnState::Live && column.masks != masked.masks) {
            // A live row has to become what a sync would make of it, which a value that is masked already cannot tell.
            const bool is_lossy_key = std::ranges::count(layout_.key, id) > 0 && !is_hashed_whole(masked.masks);
            const bool is_synced = spec.enabled && !state.topic.table_dropped;
            if (is_lossy_key || has_role(layout_, spec, id) || (is_synced && !column.masks.empty()))
                throw sync_first(column, spec);
            changes_.push_back("change_column:" + column.source_name + ":" + column.declared);
        }
        masked_.push_back({id, {masked.masks, spec.mask_key.value, column.source_name}, column.hashed_after});
        column.type = widen(column.type, masked.masked_type(), zone);
        column.masks = masked.masks;
        column.has_unmasked_values = false;
        if (has_hash(column.masks)) column.hashed_after.emplace();
    }
    if (layout_.live_columns().empty()) throw sync_first(layout_.columns.front(), spec);
    if (!changes_.empty()) ++layout_.version;
    fingerprinter_.emplace(layout_, zone);
}

void StoredPolicy::leave_out(ColumnId id, const TableSpec& spec) {
    Column& column = layout_.columns[id];
    emptied_.push_back(id);
    column.is_emptied = true;
    if (column.state != ColumnState::Live) return;
    if (std::ranges::count(layout_.key, id) > 0 || has_role(layout_, spec, id)) throw sync_first(column, spec);
    column.state = ColumnState::Dropped;
    changes_.push_back("drop_column:" + column.source_name);
}

StoredPolicy::Changed StoredPolicy::apply(Values& values, const std::function<bool(HashedAfter)>& is_after) {
    Changed changed;
    const auto note = [&](ColumnId id) {
        changed = {true, changed.identity || layout_.key.empty() || std::ranges::count(layout_.key, id) > 0};
    };
    for (const ColumnId id : emptied_) {
        if (id < values.size() && std::exchange(values[id], std::nullopt)) note(id);
    }
    for (MaskedColumn& column : masked_) {
        if (column.id >= values.size() || !values[column.id]) continue;
        const bool may_be_hashed = column.hashed_after && is_after(*column.hashed_after);
        std::string masked =
            column.masker.mask(*values[column.id], may_be_hashed ? StoredHashes::Possible : StoredHashes::None);
        if (std::exchange(values[column.id], masked) != masked) note(column.id);
    }
    return changed;
}

bool StoredPolicy::apply(StoredRow& row) {
    const Changed changed = apply(row.values, [&](HashedAfter last) { return !row.tombstone || row.seq > last.seq; });
    if (!changed.any) return false;
    const Fingerprint fingerprint = fingerprinter_->compute(row.values);
    row.fingerprint.content = fingerprint.content;
    if (changed.identity) row.fingerprint.key = fingerprint.key;
    return true;
}

bool StoredPolicy::apply(Version& version) {
    const bool follows_its_row = version.is_open() && layout_.zipper == ZipperState::On;
    const Changed changed =
        apply(version.values, [&](HashedAfter last) { return follows_its_row || version.seq > last.seq; });
    if (changed.identity) version.key = fingerprinter_->compute(version.values).key;
    return changed.any;
}

bool StoredPolicy::apply(Event& event) {
    const auto is_after = [&](HashedAfter last) { return event.offset > last.offset; };
    const bool before = apply(event.before, is_after).any;
    return apply(event.after, is_after).any || before;
}

}  // namespace gmsync
