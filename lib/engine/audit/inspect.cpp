#include "engine/audit/inspect.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include "engine/common/policy_snapshot.hpp"
#include "engine/common/retry.hpp"
#include "engine/common/source_probes.hpp"
#include "messages/trust.hpp"
#include "policy/inspection.hpp"
#include "policy/source_trust.hpp"

namespace gmsync {
namespace {

constexpr std::size_t tables_per_page = 250;
constexpr std::size_t most_connections = 3;
/// Of the tables that no sync would take as things stand, only so many are sampled.
constexpr std::int64_t most_undescribed_samples = 300;

/// Returns the schemas in the order of `names`. A few connections share the work if there are many tables.
std::vector<Schema> describe_all(const std::vector<std::string>& names, Source& first, const SourceFactory& connect) {
    std::vector<Schema> schemas(names.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&](Source& source) {
        for (std::size_t start = 0; (start = next.fetch_add(tables_per_page)) < names.size();) {
            const auto page = std::span(names).subspan(start, std::min(tables_per_page, names.size() - start));
            std::vector<Schema> found =
                with_retries(usual_retry_pauses, [&](const Error*) { return source.describe(page); });
            std::ranges::move(found, schemas.begin() + static_cast<std::ptrdiff_t>(start));
        }
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min(most_connections, names.size() / tables_per_page)) {
        helpers.push_back(std::async(std::launch::async | std::launch::deferred, [&] { work(*connect()); }));
    }
    work(first);
    for (auto& helper : helpers) helper.get();
    return schemas;
}

/// Returns false for a table that cannot be read, which its other findings tell of.
bool read_sample(Source& source, const TableSpec& spec, std::span<const SourceColumn* const> columns, const Zone& zone,
                 const BatchSink& sink) {
    try {
        open_under_policy(source, spec, zone)
            ->read(
                {.columns = {columns.begin(), columns.end()}, .zone = zone, .first_rows = SensitivityScan::sample_rows},
                sink);
        return true;
    } catch (const Error& error) {
        if (error.fault() == Fault::Usage) throw;
        return false;
    }
}

std::vector<InspectFinding> findings_of_server(Source& source, const SourceClock& clock, const Zone& zone) {
    const ServerRole role = clock.replication.role;
    if (role == ServerRole::StalledReplica)
        return {
            {InspectCode::ReplicaBehind, Severity::Warning, msg::replica_not_applying(), msg::restart_replication()}};
    if (const auto grant = role == ServerRole::ReplicaOfUnknownLag ? source.lag_grant() : std::nullopt)
        return {
            {InspectCode::ReplicaLagUnknown, Severity::Warning, msg::replica_lag_unknown(), msg::run_grant(*grant)}};
    const auto behind = replica_warning(clock, data_as_of(clock, nullptr, std::nullopt), std::nullopt, zone);
    if (!behind) return {};
    return {
        {InspectCode::ReplicaBehind, Severity::Warning, behind->message.without_advice(), *behind->message.advice()}};
}

}  // namespace

Inspection inspect(const AuditRequest& request, const SourceFactory& connect, Warehouse* warehouse) {
    const std::unique_ptr<Source> source = connect();
    const AuditScope scope(request, *source, warehouse);
    Selection selection = request.selection;
    selection.all = selection.all || selection.tables.empty();
    selection.disabled_too = true;
    const std::vector<ChosenTable> chosen = scope.choose(selection);

    std::vector<std::string> names;
    for (const ChosenTable& table : chosen) {
        if (table.in_source) names.push_back(table.spec.name);
    }
    std::vector<Schema> schemas = describe_all(names, *source, connect);
    for (Schema& schema : schemas) {
        if (!selection.tables.empty()) schema.foreign_keys = source->foreign_keys(schema.table);
    }

    Inspection inspection{source->address(), source->server(), scope.zone().wall(scope.clock().now), scope.zone()};
    inspection.findings = findings_of_server(*source, scope.clock(), scope.zone());
    inspection.has_all_tables = selection.tables.empty() && selection.kinds.empty();
    const IndexAdvice index_advice = std::bind_front(&Source::index_advice, source.get());
    auto schema = schemas.begin();
    std::int64_t undescribed = 0;
    for (const ChosenTable& table : chosen) {
        const bool is_wanted = table.spec.origin == Origin::Written || table.in_warehouse || request.selection.all ||
                               !request.selection.tables.empty();
        const RowSampler sample = [&](const TableSpec& spec, std::span<const SourceColumn* const> columns,
                                      const BatchSink& sink) {
            const bool is_sampled = (is_wanted || ++undescribed <= most_undescribed_samples) &&
                                    read_sample(*source, spec, columns, scope.zone(), sink);
            inspection.unsampled_tables += is_sampled ? 0 : 1;
            return is_sampled;
        };
        const TableRecord* record = scope.record(table.spec.name);
        InspectedTable& inspected = inspection.tables.emplace_back(
            inspect_table(table, table.in_source ? std::optional(std::move(*schema++)) : std::nullopt, record,
                          scope.zone(), scope.clock().now, index_advice, sample));
        const auto likely = table.in_warehouse && !table.in_source
                                ? find_renamed_table(*source, *record->state, scope.archived())
                                : std::nullopt;
        if (likely)
            inspected.findings.push_back(
                {InspectCode::LikelyRenamed, Severity::Warning, likely->without_advice(), *likely->advice()});
    }
    return inspection;
}

}  // namespace gmsync
