#pragma once

#include <memory>

#include "model/endpoint.hpp"
#include "ports/broker.hpp"

namespace gmsync {

/// Throws Fault::Usage for a property that librdkafka refuses.
std::unique_ptr<Broker> make_broker(const KafkaEndpoint& endpoint);

}  // namespace gmsync
