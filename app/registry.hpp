#pragma once

#include "db/overlap.hpp"
#include "model/channel.hpp"
#include "model/destination.hpp"
#include "model/observer.hpp"
#include "ports/broker.hpp"
#include "ports/change_log.hpp"
#include "ports/notifier.hpp"
#include "ports/sink.hpp"
#include "ports/source.hpp"
#include "ports/warehouse.hpp"

// These open the adapters, except the catalog's. Each throws Fault::Usage for a database that cannot play the part.
namespace gmsync {

/// Removes the variables by which a driver would change its sessions. Call it before any thread starts.
void ignore_session_variables();

std::unique_ptr<Source> open_source(const Endpoint& endpoint, const SqlTrace& trace);
std::unique_ptr<Warehouse> open_warehouse(const Endpoint& endpoint, const SqlTrace& trace);
std::unique_ptr<ChangeLog> open_change_log(const Endpoint& endpoint, const SqlTrace& trace, const LogReader& reader);
std::unique_ptr<Broker> open_broker(const KafkaEndpoint& endpoint);
std::unique_ptr<Sink> open_sink(const Destination& destination, const SqlTrace& trace);
std::unique_ptr<Notifier> open_notifier(const Channel& channel);
/// Asks the databases whether the warehouse is the source under another name, and throws if they cannot tell.
Overlap find_overlap(const Endpoint& source, const Endpoint& warehouse);
/// Makes an empty warehouse in memory, for a dry run.
std::unique_ptr<Warehouse> open_scratch_warehouse();

}  // namespace gmsync
