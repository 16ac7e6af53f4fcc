#pragma once

#include <metastore_types.h>
#include <thrift/TBase.h>

#include <functional>
#include <memory>

#include "model/error.hpp"
#include "model/service_address.hpp"

namespace gmsync::hive {

using Protocol = apache::thrift::protocol::TProtocol;
using WireStruct = apache::thrift::TBase;

/// The metastore answered a call with an exception, and the connection is still good.
class Refusal : public Error {
public:
    /// Each call numbers the exceptions that it declares from 1. These two stand for the others.
    static constexpr std::int16_t unknown_method = -1;
    static constexpr std::int16_t undeclared = -2;

    Refusal(const std::string& address, const std::string& method, std::int16_t number, const std::string& text);

    [[nodiscard]] std::int16_t number() const { return number_; }
    [[nodiscard]] const std::string& excerpt() const { return excerpt_; }
    /// Tells a missing right from a failure. The metastore has one exception for both, so only its text can.
    [[nodiscard]] bool is_denial() const { return is_denial_; }

private:
    std::int16_t number_;
    std::string excerpt_;
    bool is_denial_;
};

inline constexpr std::int16_t no_such_table = 2;

/// Hive 3 refuses to show an insert-only table to a client that does not claim to understand one.
wire::Capabilities claimed_capabilities();

/// Makes calls on one connection, which it opens when it is first needed and again after it broke.
class ThriftClient {
public:
    explicit ThriftClient(ServiceAddress address);
    ~ThriftClient();

    /// These differ in what the method returns. A list is handed over element by element, as it arrives.
    void call(const std::string& method, const WireStruct& arguments, WireStruct& result);
    std::string call_for_text(const std::string& method, const WireStruct& arguments);
    void call_for_texts(const std::string& method, const WireStruct& arguments,
                        const std::function<void(std::string)>& take);
    /// `read_element` has to read one struct.
    void call_for_structs(const std::string& method, const WireStruct& arguments,
                          const std::function<void(Protocol&)>& read_element);

    /// Ignores what the method returns, if anything.
    void call_for_effect(const std::string& method, const WireStruct& arguments);
    /// Hive 2.3 added calls that take a request, and 4.0.1 removed the older calls. Returns false if the metastore is
    /// older than 2.3.
    bool call_if_known(const std::string& method, const WireStruct& request, WireStruct& result);
    /// If there is none, it throws a Refusal with the number `no_such_table`.
    wire::Table get_table(const std::string& database, const std::string& table);

    [[nodiscard]] const std::string& address() const { return shown_; }
    [[nodiscard]] Error oversized_reply() const;

private:
    class BoundedProtocol;
    using WireType = apache::thrift::protocol::TType;

    void connect();
    void exchange(const std::string& method, const WireStruct& arguments, WireType result_type,
                  const std::function<void()>& read_result);
    void read_reply(const std::string& method, WireType result_type, const std::function<void()>& read_result);

    ServiceAddress address_;
    std::string shown_;
    std::unique_ptr<BoundedProtocol> protocol_;
    bool takes_requests_ = true;
};

}  // namespace gmsync::hive
