#pragma once

#include <optional>

#include "model/change.hpp"
#include "model/event.hpp"

// What becomes of rows once they are paired.
namespace gmsync {

/// What a row needs even if it is found to be the same on both sides.
enum class Renewal : std::uint8_t { None, PrintOnly, Rewrite, Restore };

/// One side's share of a pair of rows.
struct ComparedRow {
    Hash content;
    Renewal renewal = Renewal::None;
};

/// Of a source row whose print is to be `stored`, and that is compared by the columns which it shares with its copy.
Renewal renewal_of(const Print& stored, const Print& compared, bool column_returned);

/// What to do with a source row; none if the warehouse has it as it is.
std::optional<Op> op_for(ComparedRow source, std::optional<ComparedRow> held);

/// Whether a held row that the source lacks is to be recorded as gone.
bool counts_as_gone(Renewal held, const Layout& layout);

/// Whether a master or relation table would shrink so far that its source is more likely broken than tidied.
bool is_mass_delete(std::int64_t rows_before, std::int64_t rows_after);

/// None for what a consumer cannot tell.
std::optional<EventKind> event_of(Op op);

}  // namespace gmsync
