#pragma once

#include "warehouses/mysql/session.hpp"

namespace gmsync::mysql_warehouse {

/// A snapshot does not cover the names of tables. It keeps a reader from taking a table that a draft has replaced
/// since, or has yet to replace, for the one that the snapshot's books describe.
class SnapshotGuard {
public:
    explicit SnapshotGuard(Session& session) : session_(session) {}

    /// Begins the transaction.
    void begin();
    /// Calls `run`, and throws Fault::Transient if its query names such a table.
    void watch(const std::string& select, const std::function<void()>& run);

private:
    /// If its owner was killed, and this account may.
    void try_publishing(const std::string& owner);

    Session& session_;
    /// Sees what has been committed since.
    std::unique_ptr<Session> lookout_;
    mysql::Result unpublished_;
    mysql::Result replaced_;
};

}  // namespace gmsync::mysql_warehouse
