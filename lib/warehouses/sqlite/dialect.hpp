#pragma once

#include "warehouses/sql/session.hpp"

namespace gmsync::sqlite {

/// Building an index takes this much again for each thread that sorts.
inline constexpr int usual_cache_kibibytes = 8192;

std::string cache_size(int kibibytes);
const sql::Dialect& dialect();

}  // namespace gmsync::sqlite
