#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/enum_names.hpp"
#include "model/error.hpp"

namespace gmsync {

/// Lists the ways in which a warehouse can fail to hold what was read. The order counts: a repair mends those up to
/// MalformedVersion, and only a restore the rest.
enum class Damage {
    Missing,
    Extra,
    Different,
    NoOpenVersion,
    WrongOpenVersion,
    StrayOpenVersion,
    OverlappingVersions,
    MalformedVersion,
    GoneRowsAltered,
    ClosedVersionsAltered,
    EventsAltered,
    SystemRowsAltered,
    ObjectMissing,
};
constexpr auto names(Damage /*tag*/) {
    return std::array{"missing",
                      "extra",
                      "different",
                      "no_open_version",
                      "wrong_open_version",
                      "stray_open_version",
                      "overlapping_versions",
                      "malformed_version",
                      "gone_rows_altered",
                      "closed_versions_altered",
                      "events_altered",
                      "system_rows_altered",
                      "object_missing"};
}

/// The source has only the present, so it can repair only live rows and open versions.
constexpr bool is_repairable(Damage damage) {
    return damage != Damage::GoneRowsAltered && damage != Damage::ClosedVersionsAltered &&
           damage != Damage::EventsAltered && damage != Damage::SystemRowsAltered && damage != Damage::ObjectMissing;
}

struct Sample {
    std::vector<std::pair<std::string, std::optional<std::string>>> key;  ///< columns, and their values as text
    std::vector<std::string> columns;                                     ///< those that differ
};

struct Finding {
    std::int64_t count = 0;
    std::vector<Sample> samples;
    std::optional<Message> detail;
};
using Findings = std::map<Damage, Finding>;

enum class Verdict { Ok, Pending, Unsynced, Repaired, Damaged, Skipped, Failed };
constexpr auto names(Verdict /*tag*/) {
    return std::array{"ok", "pending", "unsynced", "repaired", "damaged", "skipped", "failed"};
}

/// Holds what `verify` found in one table.
struct Verification {
    std::string table;
    Verdict verdict = Verdict::Ok;
    std::int64_t source_rows = 0;
    std::int64_t pending = 0;
    std::vector<std::string> pending_schema_changes;
    std::vector<Message> pending_schema_changes_in_words;
    Findings found;
    std::optional<Findings> remaining;  ///< after a repair
    std::optional<Error> error;

    [[nodiscard]] std::int64_t count(Damage damage) const {
        return found.contains(damage) ? found.at(damage).count : 0;
    }
};

}  // namespace gmsync
