#pragma once

#include <optional>
#include <string>

namespace gmsync {

/// Carries each table's events to a topic of its own.
class Broker {
public:
    virtual ~Broker() = default;

    [[nodiscard]] virtual std::string topic_of(const std::string& table) const = 0;
    /// Messages with one key keep their order, as do those without.
    virtual void send(const std::string& table, const std::optional<std::string>& key, const std::string& message) = 0;
    /// Returns once all that was sent is safely stored. After it has thrown, any of those may or may not have arrived.
    virtual void flush() = 0;
};

}  // namespace gmsync
