#pragma once

#include "model/time.hpp"

namespace gmsync {

inline WallTime at(std::string_view text) {
    return parse_iso(text).value().wall;
}

}  // namespace gmsync
