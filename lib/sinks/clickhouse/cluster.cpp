#include "sinks/clickhouse/cluster.hpp"

#include <algorithm>
#include <map>

#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync::clickhouse {
namespace {

/// A server's shard and replica.
using Seat = std::pair<int, int>;

struct Member {
    Seat seat;
    std::string host;
    bool is_local;
};

ServerVersion version_of(Node& node) {
    const Answer answer = node.query("SELECT version()");
    const std::vector<std::string> parts = split(answer.empty() ? "" : answer[0][0], '.');
    const auto year = parts.size() < 2 ? std::nullopt : parse_number<int>(parts[0]);
    const auto month = year ? parse_number<int>(parts[1]) : std::nullopt;
    if (!month) throw Error(Fault::Usage, "{} is not ClickHouse; check the host and port in --to", node.address());
    return {*year, *month};
}

std::vector<Member> members_of(Node& node, const std::string& cluster) {
    std::vector<Member> members;
    for (const auto& row :
         node.query("SELECT shard_num, replica_num, host_name, is_local FROM system.clusters WHERE cluster = " +
                    quoted_text(cluster) + " ORDER BY shard_num, replica_num")) {
        members.push_back({{std::stoi(row.at(0)), std::stoi(row.at(1))}, row.at(2), row.at(3) == "1"});
    }
    if (!members.empty()) return members;
    std::vector<std::string> known;
    for (const auto& row : node.query("SELECT DISTINCT cluster FROM system.clusters")) known.push_back(row.at(0));
    throw Error(Fault::Usage, "ClickHouse at {} knows no cluster '{}'; {}", node.address(), cluster,
                known.empty() ? "define it in the server's remote_servers" : "it has " + join(known));
}

/// The cluster's definition has only their native ports, so unless the URL lists them they are taken to share its port.
std::vector<std::string> addresses_of(const ClickhouseEndpoint& endpoint, const std::vector<Member>& members) {
    std::vector<std::string> addresses = endpoint.nodes;
    if (addresses.size() > 1) return addresses;
    const std::string port = addresses[0].substr(addresses[0].rfind(':'));
    for (const Member& member : members) {
        if (!member.is_local)
            addresses.push_back((member.host.find(':') == std::string::npos ? member.host : "[" + member.host + "]") +
                                port);
    }
    return addresses;
}

}  // namespace

void Cluster::for_each_node(const std::function<void(Node&, std::size_t)>& visit) {
    for (std::size_t shard = 0; shard < shards.size(); ++shard) {
        for (Node& node : shards[shard]) visit(node, shard);
    }
}

void Cluster::execute(const std::string& statement) {
    for_each_node([&](Node& node, std::size_t) { node.execute(statement); });
}

Cluster find_cluster(const ClickhouseEndpoint& endpoint, const SqlTrace& trace) {
    Node first(endpoint, endpoint.nodes.front(), trace);
    Cluster cluster{endpoint.cluster, endpoint.database, {}, version_of(first)};
    if (endpoint.cluster.empty()) {
        cluster.shards.emplace_back().push_back(std::move(first));
        return cluster;
    }
    const std::vector<Member> members = members_of(first, endpoint.cluster);
    std::map<Seat, Node> seated;
    for (const std::string& address : addresses_of(endpoint, members)) {
        Node node(endpoint, address, trace);
        cluster.oldest = std::min(cluster.oldest, version_of(node));
        const std::vector<Member> seen = members_of(node, endpoint.cluster);
        if (std::ranges::count(seen, true, &Member::is_local) != 1) {
            throw Error(Fault::Usage,
                        "ClickHouse at {} is not one server of the cluster '{}'; see is_local in its system.clusters",
                        address, endpoint.cluster);
        }
        seated.try_emplace(std::ranges::find(seen, true, &Member::is_local)->seat, std::move(node));
    }
    for (const Member& member : members) {
        const auto found = seated.find(member.seat);
        if (found == seated.end()) {
            throw Error(Fault::Usage,
                        "--to does not lead to shard {}, replica {} of the cluster '{}', on {}; list the HTTP port of "
                        "every server, as in clickhouse://host1:8123,host2:8124/{}?cluster={}",
                        member.seat.first, member.seat.second, endpoint.cluster, member.host, endpoint.database,
                        endpoint.cluster);
        }
        cluster.shards.resize(member.seat.first);
        cluster.shards.back().push_back(std::move(found->second));
    }
    return cluster;
}

}  // namespace gmsync::clickhouse
