#include "engine/compare/stored_rows_audit.hpp"

#include "engine/common/checksums.hpp"
#include "engine/common/partitions.hpp"
#include "messages/common.hpp"
#include "policy/checksum.hpp"
#include "policy/fingerprint.hpp"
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
    Fingerprint fingerprint;  ///< set only for an open version
    bool is_open;
    bool is_well_formed;

    [[nodiscard]] StoredFingerprint sample() const { return {row, {.key = key}}; }
};

Health health_of(const StoredFingerprint& recorded, const Fingerprint& actual, RowId last_id) {
    if (actual.key != recorded.fingerprint.key || recorded.id > last_id) return Health::Foreign;
    return actual.content == recorded.fingerprint.content ? Health::Sound : Health::Altered;
}

void compare_checksums(DamageCounts& damage_counts, Damage damage, ArchiveChecksum recorded, ArchiveChecksum actual,
                       const MessageCode<1>& noun) {
    if (const auto mismatch = describe_mismatch(recorded, actual, noun))
        damage_counts.entries[damage] = {.count = std::max<std::int64_t>(std::abs(actual.count - recorded.count), 1),
                                         .detail = *mismatch};
}

class ZipperAudit {
public:
    ZipperAudit(const Layout& layout, const JobContext& context, DamageCounts& damage_counts)
        : layout_(layout),
          context_(context),
          damage_counts_(damage_counts),
          rows_(context.budget.chunk_bytes / 2),
          versions_(context.budget.chunk_bytes / 2) {}

    void add(const AuditedRow& row) { rows_.add(partition_of(row.recorded.fingerprint.key), row); }

    /// Returns the checksum of the closed versions.
    ArchiveChecksum read_versions(TableSnapshot& table) {
        Fingerprinter fingerprinter(layout_, context_.zone);
        ArchiveChecksum closed;
        table.history().scan_versions({.order = VersionOrder::Any}, [&](Version&& version) {
            VersionEntry entry{version.key, version.row,       version.start,          version.end,
                               {},          version.is_open(), is_well_formed(version)};
            if (entry.is_open) {
                entry.fingerprint = fingerprinter.compute(version.values);
            } else {
                closed += checksum_of(version);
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
        const auto line = [&](const VersionEntry& version) {
            return std::pair(version.key, layout_.may_share_keys() ? version.row : 0);
        };
        std::ranges::sort(versions, {}, [&](const VersionEntry& version) {
            return std::tuple(line(version), version.start, version.end);
        });
        const VersionEntry* previous = nullptr;
        for (const VersionEntry& version : versions) {
            if (!version.is_well_formed) damage_counts_.add(Damage::MalformedVersion, version.sample());
            if (previous != nullptr && line(*previous) == line(version) && previous->end > version.start)
                damage_counts_.add(Damage::OverlappingVersions, version.sample());
            previous = &version;
        }
    }

    void check_open(std::vector<AuditedRow> rows, std::vector<VersionEntry>& open, const RowSink& sink) {
        const auto row_id = [](const AuditedRow& row) { return row.recorded.id; };
        std::ranges::sort(rows, {}, row_id);
        std::ranges::sort(open, {}, &VersionEntry::row);
        for (const VersionEntry& version : open) {
            if (std::ranges::binary_search(rows, version.row, {}, row_id)) continue;
            damage_counts_.add(Damage::StrayOpenVersion, version.sample());
            if (version.fingerprint.key == version.key)
                sink({{version.row, version.fingerprint}, version.fingerprint, version.fingerprint, Health::Lost});
        }
        for (AuditedRow& row : rows) {
            const auto version = std::ranges::lower_bound(open, row.recorded.id, {}, &VersionEntry::row);
            const bool has_version = version != open.end() && version->row == row.recorded.id;
            const bool is_wrong = has_version && version->fingerprint.content != row.recorded.fingerprint.content;
            if (row.health != Health::Foreign && !has_version) damage_counts_.add(Damage::NoOpenVersion, row.recorded);
            if (row.health != Health::Foreign && is_wrong) damage_counts_.add(Damage::WrongOpenVersion, row.recorded);
            if (row.health == Health::Sound && has_version && (is_wrong || !version->is_well_formed))
                row.health = Health::WrongVersion;
            sink(row);
        }
    }

    const Layout& layout_;
    const JobContext& context_;
    DamageCounts& damage_counts_;
    Partitions<AuditedRow> rows_;
    Partitions<VersionEntry> versions_;
};

}  // namespace

DamageCounts audit_stored_rows(TableSnapshot& table, const TableState& state, const JobContext& context,
                               const std::function<std::vector<Fingerprint>(const RowBatch&)>& compare,
                               const RowSink& sink) {
    const Layout& layout = state.layout;
    Fingerprinter fingerprinter(layout, context.zone);
    DamageCounts damage_counts;
    ZipperAudit zipper(layout, context, damage_counts);
    table.rows().scan_values(
        Presence::Live, layout.live_columns(), [&](const RowBatch& values, std::span<const StoredFingerprint> rows) {
            const std::vector<Fingerprint> actual = fingerprinter.compute_all(values);
            const std::vector<Fingerprint> compared = compare ? compare(values) : actual;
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
        compare_checksums(damage_counts, Damage::GoneRowsAltered, state.gone, measure_gone_rows(table), msg::gone_rows);
    if (layout.zipper == ZipperState::None) return damage_counts;
    compare_checksums(damage_counts, Damage::ClosedVersionsAltered, state.closed, zipper.read_versions(table),
                      msg::closed_versions);
    zipper.finish(sink);
    return damage_counts;
}

}  // namespace gmsync
