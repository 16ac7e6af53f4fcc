#include "engine/held_audit.hpp"

#include "engine/partitions.hpp"
#include "engine/seals.hpp"
#include "policy/fingerprint.hpp"
#include "policy/seal.hpp"
#include "policy/versions.hpp"

namespace gmsync {
namespace {

using Health = AuditedRow::Health;
using RowSink = std::function<void(const AuditedRow&)>;

struct VersionEntry {
    Hash key;
    RowId row;
    WallTime start;
    WallTime end;
    Print print;  ///< of an open version's values
    bool is_open;
    bool is_well_formed;

    [[nodiscard]] Held held() const { return {row, {.key = key}}; }
};

Health health_of(const Held& recorded, const Print& actual, RowId last_id) {
    if (actual.key != recorded.print.key || recorded.id > last_id) return Health::Foreign;
    return actual.content == recorded.print.content ? Health::Sound : Health::Altered;
}

void check_seal(Tally& tally, Damage damage, Seal recorded, Seal actual, std::string_view noun) {
    if (const auto breach = describe_breach(recorded, actual, noun))
        tally.entries[damage] = {.count = std::max<std::int64_t>(std::abs(actual.count - recorded.count), 1),
                                 .detail = *breach};
}

class ZipperAudit {
public:
    ZipperAudit(const Layout& layout, const Workspace& workspace, Tally& tally)
        : layout_(layout),
          workspace_(workspace),
          tally_(tally),
          rows_(workspace.budget.chunk_bytes / 2),
          versions_(workspace.budget.chunk_bytes / 2) {}

    void add(const AuditedRow& row) { rows_.add(partition_of(row.recorded.print.key), row); }

    /// Returns the seal of the closed ones.
    Seal read_versions(TableReader& table) {
        Printer printer(layout_, workspace_.zone);
        Seal closed;
        table.scan_versions({.order = VersionOrder::Any}, [&](Version&& version) {
            VersionEntry entry{version.key, version.row,       version.start,          version.end,
                               {},          version.is_open(), is_well_formed(version)};
            if (entry.is_open) {
                entry.print = printer.print(version.values);
            } else {
                closed += {1, seal_of(version)};
            }
            versions_.add(partition_of(version.key), entry);
        });
        return closed;
    }

    void finish(const RowSink& sink) {
        for (std::size_t partition = 0; partition < key_partitions; ++partition) {
            std::vector<VersionEntry> versions = versions_.take(partition);
            check_order(versions);
            std::erase_if(versions, [](const VersionEntry& version) { return !version.is_open; });
            if (layout_.zipper == ZipperState::On) check_open(rows_.take(partition), versions, sink);
        }
    }

private:
    void check_order(std::vector<VersionEntry>& versions) {
        // Equal rows of a keyless table share a key, and rightly overlap.
        const auto line = [&](const VersionEntry& version) {
            return std::pair(version.key, layout_.key.empty() ? version.row : 0);
        };
        std::ranges::sort(versions, {}, [&](const VersionEntry& version) {
            return std::tuple(line(version), version.start, version.end);
        });
        const VersionEntry* previous = nullptr;
        for (const VersionEntry& version : versions) {
            if (!version.is_well_formed) tally_.add(Damage::MalformedVersion, version.held());
            // Rows that were once told apart by another key may have lived side by side.
            const bool comparable = previous != nullptr && line(*previous) == line(version) &&
                                    (previous->row == version.row || !layout_.key_has_changed);
            if (comparable && previous->end > version.start) tally_.add(Damage::OverlappingVersions, version.held());
            previous = &version;
        }
    }

    void check_open(std::vector<AuditedRow> rows, std::vector<VersionEntry>& open, const RowSink& sink) {
        const auto row_id = [](const AuditedRow& row) { return row.recorded.id; };
        std::ranges::sort(rows, {}, row_id);
        std::ranges::sort(open, {}, &VersionEntry::row);
        for (const VersionEntry& version : open) {
            if (std::ranges::binary_search(rows, version.row, {}, row_id)) continue;
            tally_.add(Damage::StrayOpenVersion, version.held());
            if (version.print.key == version.key)
                sink({{version.row, version.print}, version.print, version.print, Health::Lost});
        }
        for (AuditedRow& row : rows) {
            const auto version = std::ranges::lower_bound(open, row.recorded.id, {}, &VersionEntry::row);
            const bool has_version = version != open.end() && version->row == row.recorded.id;
            const bool is_wrong = has_version && version->print.content != row.recorded.print.content;
            if (row.health != Health::Foreign && !has_version) tally_.add(Damage::NoOpenVersion, row.recorded);
            if (row.health != Health::Foreign && is_wrong) tally_.add(Damage::WrongOpenVersion, row.recorded);
            if (row.health == Health::Sound && has_version && (is_wrong || !version->is_well_formed))
                row.health = Health::WrongVersion;
            sink(row);
        }
    }

    const Layout& layout_;
    const Workspace& workspace_;
    Tally& tally_;
    Partitions<AuditedRow> rows_;
    Partitions<VersionEntry> versions_;
};

}  // namespace

Tally audit_held(TableReader& table, const TableState& state, const Workspace& workspace,
                 const std::function<std::vector<Print>(const RowBatch&)>& compare, const RowSink& sink) {
    const Layout& layout = state.layout;
    Printer printer(layout, workspace.zone);
    Tally tally;
    ZipperAudit zipper(layout, workspace, tally);
    table.scan_rows(Presence::Live, layout.live_columns(), [&](const RowBatch& values, std::span<const Held> rows) {
        const std::vector<Print> actual = printer.print_all(values);
        const std::vector<Print> compared = compare ? compare(values) : actual;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const AuditedRow row{rows[i], actual[i], compared[i], health_of(rows[i], actual[i], state.last_row_id)};
            if (layout.zipper == ZipperState::On) {
                zipper.add(row);
            } else {
                sink(row);
            }
        }
    });
    if (layout.is_history())
        check_seal(tally, Damage::GoneRowsAltered, state.gone, measure_gone_rows(table), "gone row");
    if (layout.zipper == ZipperState::None) return tally;
    check_seal(tally, Damage::ClosedVersionsAltered, state.closed, zipper.read_versions(table), "closed version");
    zipper.finish(sink);
    return tally;
}

}  // namespace gmsync
