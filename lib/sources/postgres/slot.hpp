#pragma once

#include "sources/postgres/session.hpp"
#include "sources/postgres/wal_position.hpp"

namespace gmsync::postgres {

/// The logical replication slot of one reader.
class Slot {
public:
    /// Throws Fault::Usage for a name that is not one of gmsync's.
    Slot(Session& session, const PostgresEndpoint& endpoint, const LogReader& reader);

    [[nodiscard]] const std::string& name() const { return name_; }
    /// Those of the session's database.
    static std::vector<LogSlot> all(Session& session);
    [[nodiscard]] std::optional<LogSlot> find() const;

    /// Creates it, or replaces one that is lost. False if it gave up waiting. Throws Fault::Locked if it is being read.
    bool hold(const KeepWaiting& keep_waiting);
    std::optional<LogSlot> drop();
    /// Where it can be read from at the earliest. Throws Fault::Absent if that is after `lsn`.
    Lsn require_kept(Lsn lsn) const;

private:
    /// Once nobody reads it.
    [[nodiscard]] std::optional<LogSlot> find_unread() const;

    Session& session_;
    std::string name_;
};

}  // namespace gmsync::postgres
