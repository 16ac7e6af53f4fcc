#include "config/url/service_url.hpp"

#include "config/input/duration.hpp"
#include "config/input/typed_text.hpp"
#include "config/settings/passwords.hpp"
#include "config/url/server_url.hpp"
#include "messages/catalog_settings.hpp"
#include "model/text.hpp"

namespace gmsync {

std::pair<std::string, std::string_view> cut_scheme(const SettingValue& url) {
    const std::size_t end = url.text.find("://");
    if (end == std::string::npos)
        throw Error(Fault::Usage, with_full_width_remark(msg::system_url_expected(url.place.name),
                                                         url.text.substr(0, url.text.find('/'))));
    return {fold_case(url.text.substr(0, end)), std::string_view(url.text).substr(end + 3)};
}

ServiceAddress service_address(const SettingValue& url, const std::optional<SettingValue>& password) {
    const auto [scheme, rest] = cut_scheme(url);
    const Place& place = url.place;
    const ServerUrl parts = split_url(rest, place.name, UrlPath::Any);
    if (parts.host.empty()) throw Error(Fault::Usage, msg::system_url_expected(place.name));
    ServiceAddress address{parts.user,
                           password ? read_password(*password) : parts.password,
                           parts.host,
                           parts.port,
                           parts.database.substr(0, parts.database.find_last_not_of('/') + 1),
                           scheme.ends_with("https")};
    for (const UrlParameter& parameter : parts.parameters) {
        const std::string name = fold_case(parameter.name);
        if (name.ends_with("password")) throw Error(Fault::Usage, msg::system_password_as_parameter(place.name));
        if (name == "secure") {
            address.secure = parse_switch(parameter, place.name);
        } else if (name == "ssl-ca") {
            address.ssl_ca = place.resolve(parameter.value);
        } else if (name == "timeout") {
            address.timeout = parse_timeout(parameter.value, place.parameter("timeout").name);
        } else {
            address.parameters[name] = parameter.value;
        }
    }
    return address;
}

}  // namespace gmsync
