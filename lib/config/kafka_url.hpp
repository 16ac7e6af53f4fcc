#pragma once

#include "config/settings.hpp"

namespace gmsync {

/// Reads `kafka://[user[:password]@]host[:port][,host[:port]]…[/PREFIX][?name=value&…]`. $GMSYNC_TO_PASSWORD
/// overrides the password. Throws Fault::Usage, never quoting one.
KafkaEndpoint parse_kafka_url(std::string_view url, const std::string& flag, const Surroundings& surroundings);

}  // namespace gmsync
