#include "policy/changes.hpp"

namespace gmsync {

Renewal renewal_of(const Print& stored, const Print& compared, bool column_returned) {
    if (stored.content != compared.content || column_returned) return Renewal::Rewrite;
    return stored == compared ? Renewal::None : Renewal::PrintOnly;
}

std::optional<Op> op_for(ComparedRow source, std::optional<ComparedRow> held) {
    if (!held) return Op::Insert;
    const bool is_same = source.content == held->content;
    if (held->renewal == Renewal::Restore) return is_same ? Op::Restore : Op::Insert;
    if (!is_same) return Op::Update;
    if (source.renewal == Renewal::Rewrite || held->renewal == Renewal::Rewrite) return Op::Fill;
    const bool outdated = source.renewal == Renewal::PrintOnly || held->renewal == Renewal::PrintOnly;
    return outdated ? std::optional(Op::Reprint) : std::nullopt;
}

bool counts_as_gone(Renewal held, const Layout& layout) {
    // Marking a damaged history row as gone would seal its wrong values, and pass that off as a repair.
    const bool is_past_mending = held == Renewal::Rewrite && layout.is_history();
    return held != Renewal::Restore && !is_past_mending;
}

bool is_mass_delete(std::int64_t rows_before, std::int64_t rows_after) {
    return rows_before >= 100 && rows_after * 2 < rows_before;
}

std::optional<EventKind> event_of(Op op) {
    switch (op) {
    case Op::Insert:
    case Op::Revive: return EventKind::Create;
    case Op::Update:
    case Op::Fill: return EventKind::Update;
    case Op::Gone: return EventKind::Delete;
    case Op::Restore:
    case Op::Reprint: break;
    }
    return std::nullopt;
}

}  // namespace gmsync
