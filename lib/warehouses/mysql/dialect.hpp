#pragma once

#include "warehouses/mysql/drafts.hpp"
#include "warehouses/sql/dialect.hpp"

namespace gmsync::mysql_warehouse {

std::unique_ptr<sql::Dialect> make_dialect(const Session& session, const Drafts& drafts);

}  // namespace gmsync::mysql_warehouse
