#include "engine/audit/verify.hpp"

#include <algorithm>

#include "engine/audit/table_verify.hpp"
#include "engine/common/retry.hpp"
#include "engine/common/source_probes.hpp"
#include "engine/common/table_guard.hpp"
#include "engine/sync/source_checks.hpp"
#include "engine/sync/table_sync.hpp"
#include "policy/privacy/value_masks.hpp"

namespace gmsync {
namespace {

bool can_be_repaired(const Findings& findings) {
    return std::ranges::any_of(findings, [](const auto& finding) { return is_repairable(finding.first); });
}

class Verifier {
public:
    Verifier(const VerifyRequest& request, Source& source, Warehouse& warehouse, const JobContext& context)
        : request_(request), source_(source), warehouse_(warehouse), context_(context) {}

    void run(const ChosenTable& table, Verification& result) const {
        if (!table.in_source) require_still_there(source_, table.spec.name);
        VerifiedTable found = read_and_compare(table.spec);
        result = std::move(found.verification);
        if (request_.repair && result.verdict == Verdict::Damaged) repair(table.spec, found.lost_for_good, result);
    }

private:
    [[nodiscard]] VerifiedTable read_and_compare(const TableSpec& spec) const {
        return with_retries(usual_retry_pauses,
                            [&](const Error*) { return verify_table(source_, warehouse_, spec, context_); });
    }

    void repair(const TableSpec& spec, std::int64_t lost_for_good, Verification& result) const {
        result.remaining = result.found;
        const TableOptions options{.repair = true, .lock_wait = request_.lock_wait};
        // Removing a duplicate that has its original's id removes the original too, so a second round brings that back.
        for (int round = 0; round < 2 && !result.error && can_be_repaired(*result.remaining); ++round) {
            const TableResult synced = sync_table(source_, warehouse_, spec, options, context_, usual_retry_pauses);
            const Verification after = read_and_compare(spec).verification;
            result.remaining = after.found;
            result.pending = after.pending;
            result.pending_schema_changes = after.pending_schema_changes;
            result.pending_schema_changes_in_words = after.pending_schema_changes_in_words;
            result.error = synced.error;
        }
        // The repair has accepted the smaller row count, so no later verification would report these rows.
        if (lost_for_good > 0) result.remaining->insert({Damage::Missing, {.count = lost_for_good}});
        if (result.remaining->empty()) result.verdict = Verdict::Repaired;
    }

    const VerifyRequest& request_;
    Source& source_;
    Warehouse& warehouse_;
    const JobContext& context_;
};

}  // namespace

std::vector<Verification> verify(const VerifyRequest& request, Source& source, Warehouse& warehouse,
                                 const ProgressSink& progress) {
    const AuditScope scope(request.audit, source, &warehouse);
    const Inventory inventory = warehouse.integrity().inventory();
    require_same_mask_key(request.audit.descriptors.defaults.mask_key.value, inventory.states);
    if (request.repair) require_same_site(source, source.tables(), warehouse, usable_tables(inventory), scope.zone());
    Throttle throttle(request.max_rows_per_second);
    const JobContext context{scope.zone(), request.budget, throttle, progress};
    const Verifier verifier(request, source, warehouse, context);
    std::vector<Verification> results;
    TableGuard guard;
    for (const ChosenTable& table : scope.choose(request.audit.selection, all_archived_tables(inventory))) {
        Verification& result = results.emplace_back(Verification{.table = table.spec.name});
        if (const auto broken = inventory.broken.find(table.spec.name); broken != inventory.broken.end()) {
            result.verdict = Verdict::Damaged;
            result.found[Damage::ObjectMissing] = {.count = 1, .detail = broken->second.cause};
        } else if (!table.exists()) {
            result.verdict = Verdict::Skipped;
        } else if (const auto error = guard.attempt([&] { verifier.run(table, result); })) {
            result.error = error;
            if (result.verdict != Verdict::Damaged) result.verdict = Verdict::Failed;
        }
    }
    return results;
}

}  // namespace gmsync
