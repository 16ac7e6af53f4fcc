#include "report/retention_narrator.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace gmsync {
namespace {

bool needs_sync_now(const TableRetention& table) {
    const Exposure exposure = table.outlook.exposure;
    return exposure == Exposure::NoArchive || exposure == Exposure::Stale || exposure == Exposure::LosingNow;
}

}  // namespace

std::string Narrator::period(Duration duration) const {
    std::string text = describe(std::max(duration, Duration(0)));
    for (const Phrase& unit : phrase::units) text = replace_all(std::move(text), unit.english, say(unit));
    return text;
}

std::string Narrator::paragraph(const Sentences& sentences) const {
    return join(sentences, say(phrase::sentence_space));
}

std::string Narrator::moment(Instant instant) const {
    return to_the_second(site_.zone.wall(instant));
}

Sentences Narrator::heading() const {
    return {say(phrase::source_line, site_.source, to_the_second(site_.now), site_.zone.name()),
            site_.warehouse ? say(phrase::warehouse_line, *site_.warehouse) : say(phrase::no_warehouse_line)};
}

Sentences Narrator::contents(const Holding& table) const {
    const TimeRange& range = table.range;
    if (!table.range_column || !range.oldest || !range.newest) return {};
    Sentences out{say(phrase::range, *table.range_column, to_the_second(*range.oldest), to_the_second(*range.newest))};
    if (table.extent && table.extent->stragglers > 0)
        out.push_back(
            say(phrase::stragglers, with_commas(table.extent->stragglers), to_the_second(table.extent->floor)));
    if (range.dated_rows < range.rows)
        out.push_back(say(phrase::undated_rows, with_commas(range.rows - range.dated_rows), *table.range_column));
    return out;
}

std::string Narrator::reasoning(const TableRetention& table) const {
    const Holding& holding = table.holding;
    const auto& witness = table.diagnosis.witness;
    const auto compared = [&](const Phrase& words) {
        return say(words, witness.value().table, period(site_.now - witness.value().floor));
    };
    switch (holding.was_read() ? table.diagnosis.ground : Ground::Unreadable) {
    case Ground::NotHistory: return say(phrase::not_history);
    case Ground::Empty: return say(phrase::empty);
    case Ground::HoldsDocumented: return say(phrase::holds_documented);
    case Ground::SeenPurge: return say(phrase::seen_purge, period(holding.seen_retention().value()));
    case Ground::CommonStart: return say(phrase::common_start, format_date(witness.value().floor));
    case Ground::SeenEarlyPurge: return say(phrase::seen_early_purge, period(holding.seen_retention().value()));
    case Ground::Stragglers: return say(phrase::stragglers_survive, format_date(holding.extent.value().oldest));
    case Ground::OthersReachFurther: return compared(phrase::others_reach_further);
    case Ground::HoldsMore: return say(phrase::holds_more);
    case Ground::ReachesAsFar: return say(phrase::reaches_as_far);
    case Ground::NoSignOfPurge: return say(phrase::no_sign_of_purge);
    case Ground::NoTimeColumn: return say(phrase::no_time_column);
    case Ground::Undated: return say(phrase::undated, holding.range_column.value());
    case Ground::Quiet: return say(phrase::quiet);
    case Ground::NothingToCompare: return say(phrase::nothing_to_compare);
    case Ground::UndocumentedStart: return compared(phrase::undocumented_start);
    case Ground::Unreadable: break;
    }
    return say(phrase::unreadable, holding.error.value_or(""));
}

Sentences Narrator::evidence(const TableRetention& table) const {
    if (!table.holding.extent) return {reasoning(table)};
    const std::string held = period(site_.now - table.holding.extent->floor);
    const auto documented = table.holding.spec.retention.documented();
    return {documented ? say(phrase::holds_of, held, period(*documented)) : say(phrase::holds, held), reasoning(table)};
}

Sentences Narrator::archive(const TableRetention& table) const {
    const Holding& holding = table.holding;
    const Outlook& outlook = table.outlook;
    Sentences out;
    if (holding.archive) {
        const Instant last_sync = holding.archive->checkpoint.clock.now;
        const std::string lag = period(site_.now - site_.zone.wall(last_sync));
        const auto from = holding.archive->reaches_back_to();
        out.push_back(from ? say(phrase::archived, format_date(*from), lag) : say(phrase::last_synced, lag));
        if (outlook.exposure == Exposure::Stale) out.push_back(say(phrase::stale, period(outlook.retention.value())));
        if (outlook.exposure == Exposure::LosingNow)
            out.push_back(say(phrase::losing_now, moment(last_sync), to_the_second(holding.floor(site_.now).value())));
        if (holding.archive->gone.count > 0)
            out.push_back(say(phrase::only_archived, with_commas(holding.archive->gone.count)));
    }
    if (outlook.exposure == Exposure::NoArchive) out.push_back(say(phrase::no_archive));
    if (!holding.gaps.empty())
        out.push_back(say(phrase::gap, moment(holding.gaps.back().start), moment(holding.gaps.back().end)));
    if (holding.gaps.size() > 1) out.push_back(say(phrase::earlier_gaps, holding.gaps.size() - 1));
    if (outlook.purge_at) {
        out.push_back(*outlook.purge_at > site_.now ? say(phrase::purge_at, to_the_second(*outlook.purge_at))
                                                    : say(phrase::purge_due));
    }
    return out;
}

Sentences Narrator::advice(const TableRetention& table) const {
    const Ground ground = table.diagnosis.ground;
    Sentences out;
    if (!table.holding.was_read()) out.push_back(say(phrase::make_readable));
    if (ground == Ground::NoTimeColumn || ground == Ground::Undated)
        out.push_back(say(phrase::name_time_column, table.holding.spec.name));
    if (table.outlook.risk == Risk::Lost) out.push_back(say(phrase::look_for_backup));
    if (table.diagnosis.cause == Cause::ShortRetention) out.push_back(say(phrase::ask_for_retention));
    out.push_back(
        say(needs_sync_now(table) ? phrase::sync_now : phrase::keep_syncing, period(table.outlook.sync_period)));
    return out;
}

Sentences Narrator::conclusion() const {
    std::vector<std::string> lost;
    std::vector<std::string> high;
    std::vector<std::string> unread;
    Duration shortest = Duration::max();
    for (const TableRetention& table : site_.tables) {
        if (table.holding.status == RunStatus::Skipped) continue;
        if (table.outlook.risk == Risk::Lost) lost.push_back(table.holding.spec.name);
        if (table.outlook.risk == Risk::High) high.push_back(table.holding.spec.name);
        if (!table.holding.was_read()) unread.push_back(table.holding.spec.name);
        shortest = std::min(shortest, table.outlook.sync_period);
    }
    Sentences out;
    if (!lost.empty()) out.push_back(say(phrase::tables_lost, join(lost)));
    if (!high.empty()) out.push_back(say(phrase::tables_high, join(high)));
    if (!unread.empty()) out.push_back(say(phrase::tables_unread, join(unread)));
    if (out.empty()) out.push_back(say(phrase::all_well));
    const bool is_urgent = std::ranges::any_of(site_.tables, needs_sync_now);
    out.push_back(say(is_urgent ? phrase::sync_now : phrase::keep_syncing, period(shortest)));
    return out;
}

}  // namespace gmsync
