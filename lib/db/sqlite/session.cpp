#include "db/sqlite/session.hpp"

#include <soci/session.h>
#include <soci/sqlite3/soci-sqlite3.h>

#include <utility>

namespace gmsync::sqlite {

std::unique_ptr<soci::session> adopt(void* handle) {
    // SOCI's connection strings can carry neither every path nor the flags that we open files with.
    auto session = std::make_unique<soci::session>(soci::sqlite3, "db=:memory:");
    auto& backend = static_cast<soci::sqlite3_session_backend&>(*session->get_backend());
    sqlite_api::sqlite3_close(std::exchange(backend.conn_, static_cast<sqlite_api::sqlite3*>(handle)));
    return session;
}

}  // namespace gmsync::sqlite
