#pragma once

#include <memory>
#include <optional>

#include "model/log_entry.hpp"

namespace gmsync {

/// The committed changes after a position, in the order of their commits and in flat memory. It has a connection of
/// its own, and is of no more use once it has thrown.
class LogStream {
public:
    virtual ~LogStream() = default;

    /// None if nothing came within `wait`. It gets as far as any ChangeLog::position(), with no further write to the
    /// source. Throws Fault::Transient if the connection is cut or falls silent, and Fault::Absent as read() does.
    virtual std::optional<LogEntry> next(Duration wait) = 0;
    /// Between transactions. After an `Altered` notice a table's rows are passed over until this is called.
    virtual void watch(std::size_t place, WatchedTable table) = 0;
};

/// A source's log of changes. After a Fault::Transient it connects again by itself.
class ChangeLog {
public:
    virtual ~ChangeLog() = default;

    /// Throws Fault::Usage, saying exactly what to set or grant, if this account cannot follow this server.
    virtual void require_usable() = 0;
    /// Where the log ends now: no snapshot that is already open shows anything later.
    virtual LogPosition position() = 0;
    /// How long it may be before every new snapshot shows all up to a position that has been seen.
    [[nodiscard]] virtual Duration settling_time() const = 0;
    /// Whether all that precedes `other` precedes `position` too. False for positions of unrelated logs.
    [[nodiscard]] virtual bool covers(const LogPosition& position, const LogPosition& other) const = 0;
    /// Several streams may be open at once. Throws Fault::Absent if the position is purged, or is another log's.
    virtual std::unique_ptr<LogStream> read(const LogPosition& after, std::vector<WatchedTable> tables) = 0;
};

}  // namespace gmsync
