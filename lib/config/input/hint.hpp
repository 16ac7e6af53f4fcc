#pragma once

#include "model/catalog.hpp"

namespace gmsync {

struct PostedHint {
    std::string system;
    ChangeHint place;
};

/// Reads the body of `POST /changed`, and returns nothing unless it is `{"system", "database", "table"}`. The last two
/// may be left out.
std::optional<PostedHint> parse_hint(std::string_view body);

}  // namespace gmsync
