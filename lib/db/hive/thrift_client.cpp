#include "db/hive/thrift_client.hpp"

#include <thrift/TApplicationException.h>
#include <thrift/protocol/TBinaryProtocol.h>

#include "db/hive/transport.hpp"
#include "messages/catalog_hive.hpp"
#include "model/text.hpp"

namespace gmsync::hive {
namespace {

namespace thrift = apache::thrift::protocol;
using thrift::TProtocolException;

// There is one call at a time, and a connection is closed unless its reply was read to the end.
constexpr std::int32_t call_number = 1;

void require_well_formed(bool condition) {
    if (!condition) throw TProtocolException(TProtocolException::INVALID_DATA);
}

bool reads_as_denial(const std::string& text) {
    const std::string folded = fold_case(text);
    // "Access denied for user" is MySQL refusing the metastore itself, which is a failure.
    return std::ranges::any_of(std::array{"permission denied", "accesscontrolexception", "not permitted", "privilege"},
                               [&](const char* sign) { return folded.find(sign) != std::string::npos; });
}

}  // namespace

wire::Capabilities claimed_capabilities() {
    constexpr std::int32_t insert_only_tables = 2;
    wire::Capabilities capabilities;
    capabilities.codes = {insert_only_tables};
    return capabilities;
}

Refusal::Refusal(const std::string& address, const std::string& method, std::int16_t number, const std::string& text)
    : Error(Fault::Failed, number == unknown_method ? msg::hive_call_unknown(address, method)
                                                    : msg::hive_call_failed(address, method, excerpt_of(text))),
      number_(number),
      excerpt_(excerpt_of(text)),
      is_denial_(reads_as_denial(text)) {}

/// Generated code makes room for a list as soon as it has read its length, and an empty struct takes one byte on the
/// wire and a hundred in memory. A limit on bytes is therefore not enough. Thrift itself limits the depth to 64.
class ThriftClient::BoundedProtocol final : public thrift::TBinaryProtocolT<Transport> {
public:
    explicit BoundedProtocol(const ServiceAddress& address)
        : TBinaryProtocolT(std::make_shared<Transport>(address), longest_text, longest_list, true, true) {}

    void restart_count() { elements_ = 0; }

    std::uint32_t readListBegin_virt(WireType& element, std::uint32_t& size) override {
        const std::uint32_t bytes = readListBegin(element, size);
        count(size);
        return bytes;
    }

    std::uint32_t readMapBegin_virt(WireType& key, WireType& value, std::uint32_t& size) override {
        const std::uint32_t bytes = readMapBegin(key, value, size);
        count(size);
        return bytes;
    }

    /// Reads a list that is not kept, and so is not counted.
    void stream_list(WireType expected, const std::function<void()>& read_element) {
        WireType element{};
        std::uint32_t size = 0;
        readListBegin(element, size);
        require_well_formed(element == expected);
        for (; size > 0; --size) read_element();
    }

private:
    static constexpr std::int32_t longest_text = 16 << 20;
    /// Thrift multiplies a list's length by its elements' size in 32 bits, which a longer one would overflow.
    static constexpr std::int32_t longest_list = 100'000'000;
    static constexpr std::uint64_t most_elements = 500'000;

    void count(std::uint32_t size) {
        elements_ += size;
        if (elements_ > most_elements) throw TProtocolException(TProtocolException::SIZE_LIMIT);
    }

    std::uint64_t elements_ = 0;
};

ThriftClient::ThriftClient(ServiceAddress address) : address_(std::move(address)), shown_(shown_address(address_)) {}

ThriftClient::~ThriftClient() = default;

Error ThriftClient::oversized_reply() const {
    return {Fault::Failed, msg::hive_reply_too_large(shown_)};
}

void ThriftClient::connect() {
    protocol_ = std::make_unique<BoundedProtocol>(address_);
    if (address_.user.empty() || address_.password) return;
    // A metastore without logins believes the client's word for who it is.
    wire::Identity identity;
    identity.user = address_.user;
    try {
        call_for_texts("set_ugi", identity, [](const std::string& /*group*/) {});
    } catch (const Refusal&) {
        protocol_.reset();
        throw;
    }
}

void ThriftClient::exchange(const std::string& method, const WireStruct& arguments, WireType result_type,
                            const std::function<void()>& read_result) {
    if (!protocol_) connect();
    try {
        protocol_->writeMessageBegin(method, thrift::T_CALL, call_number);
        arguments.write(protocol_.get());
        protocol_->getTransport()->flush();
        protocol_->restart_count();
        read_reply(method, result_type, read_result);
    } catch (const Refusal&) {
        throw;
    } catch (const TProtocolException& problem) {
        protocol_.reset();
        const auto kind = problem.getType();
        if (kind == TProtocolException::SIZE_LIMIT || kind == TProtocolException::DEPTH_LIMIT) throw oversized_reply();
        throw Error(Fault::Failed, msg::hive_reply_malformed(shown_));
    } catch (const apache::thrift::TException&) {
        // Our transport throws its own errors, so this is Thrift finding that a list is longer than any message.
        protocol_.reset();
        throw oversized_reply();
    } catch (...) {
        protocol_.reset();
        throw;
    }
}

void ThriftClient::read_reply(const std::string& method, WireType result_type,
                              const std::function<void()>& read_result) {
    std::string name;
    thrift::TMessageType kind{};
    std::int32_t number = 0;
    protocol_->readMessageBegin(name, kind, number);
    require_well_formed(name == method && number == call_number);
    if (kind == thrift::T_EXCEPTION) {
        apache::thrift::TApplicationException exception;
        exception.read(protocol_.get());
        const bool is_unknown = exception.getType() == apache::thrift::TApplicationException::UNKNOWN_METHOD;
        throw Refusal(shown_, method, is_unknown ? Refusal::unknown_method : Refusal::undeclared, exception.what());
    }

    // A reply is a struct of one field: the result as number 0, or else an exception.
    WireType type{};
    std::int16_t field = 0;
    protocol_->readFieldBegin(name, type, field);
    const bool is_ignored = result_type == thrift::T_VOID;
    require_well_formed(kind == thrift::T_REPLY && field >= 0 &&
                        (field == 0 ? is_ignored || type == result_type : type == thrift::T_STRUCT));
    if (type == thrift::T_STOP) return;
    wire::Failure failure;
    if (field == 0 && is_ignored) {
        protocol_->skip(type);
    } else if (field == 0) {
        read_result();
    } else {
        failure.read(protocol_.get());
    }
    std::int16_t no_field = 0;
    protocol_->readFieldBegin(name, type, no_field);
    require_well_formed(type == thrift::T_STOP);
    if (field != 0) throw Refusal(shown_, method, field, failure.text);
}

void ThriftClient::call(const std::string& method, const WireStruct& arguments, WireStruct& result) {
    exchange(method, arguments, thrift::T_STRUCT, [&] { result.read(protocol_.get()); });
}

void ThriftClient::call_for_effect(const std::string& method, const WireStruct& arguments) {
    exchange(method, arguments, thrift::T_VOID, {});
}

bool ThriftClient::call_if_known(const std::string& method, const WireStruct& request, WireStruct& result) {
    try {
        if (takes_requests_) call(method, request, result);
    } catch (const Refusal& refusal) {
        if (refusal.number() != Refusal::unknown_method) throw;
        takes_requests_ = false;
    }
    return takes_requests_;
}

wire::Table ThriftClient::get_table(const std::string& database, const std::string& table) {
    wire::TableRequest request;
    request.query.database = database;
    request.query.table = table;
    request.query.capabilities = claimed_capabilities();
    wire::OneTable reply;
    if (!call_if_known("get_table_req", request, reply)) call("get_table", request.query, reply.table);
    return std::move(reply.table);
}

std::string ThriftClient::call_for_text(const std::string& method, const WireStruct& arguments) {
    std::string text;
    exchange(method, arguments, thrift::T_STRING, [&] { protocol_->readString(text); });
    return text;
}

void ThriftClient::call_for_texts(const std::string& method, const WireStruct& arguments,
                                  const std::function<void(std::string)>& take) {
    exchange(method, arguments, thrift::T_LIST, [&] {
        protocol_->stream_list(thrift::T_STRING, [&] {
            std::string text;
            protocol_->readString(text);
            take(std::move(text));
        });
    });
}

void ThriftClient::call_for_structs(const std::string& method, const WireStruct& arguments,
                                    const std::function<void(Protocol&)>& read_element) {
    exchange(method, arguments, thrift::T_LIST,
             [&] { protocol_->stream_list(thrift::T_STRUCT, [&] { read_element(*protocol_); }); });
}

}  // namespace gmsync::hive
