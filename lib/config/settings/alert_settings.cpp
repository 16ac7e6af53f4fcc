#include "config/settings/alert_settings.hpp"

#include <regex>

#include "config/input/text_file.hpp"
#include "config/input/typed_text.hpp"
#include "messages/alerts.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

struct UrlSchemes {
    const char* secure;
    const char* plain;
};
constexpr UrlSchemes web_schemes{"https", "http"};
constexpr UrlSchemes mail_schemes{"smtps", "smtp"};

/// Reads the keys of one object. No message shows a value, since most of them are secrets.
class ServiceKeys {
public:
    ServiceKeys(std::span<const Field> fields, const std::filesystem::path& folder, const Surroundings& surroundings)
        : fields_(fields), folder_(folder), surroundings_(surroundings) {}

    [[nodiscard]] const Field* find(const std::string& key) const {
        const auto found = std::ranges::find(fields_, key, &Field::key);
        return found == fields_.end() || found->is_null() ? nullptr : &*found;
    }
    [[nodiscard]] std::optional<std::string> text(const std::string& key) const {
        return find(key) != nullptr ? find(key)->name() : std::nullopt;
    }
    [[nodiscard]] std::optional<std::filesystem::path> path(const std::string& key) const {
        const std::optional<std::string> given = text(key);
        if (!given) return std::nullopt;
        return Place{find(key)->where(), folder_, directory_variable(surroundings_, "HOME")}.resolve(*given);
    }
    [[nodiscard]] bool has_secret(const std::string& key) const { return text(key) || text(key + "_file"); }

    /// Returns the value of `key`, or the line in the file of `key_file`. If that cannot be read, `problem` says why.
    std::string secret(const std::string& key, std::optional<Message>& problem) const {
        const std::optional<std::filesystem::path> file = path(key + "_file");
        if (!file) return text(key).value_or("");
        if (text(key)) throw Error(Fault::Usage, msg::key_and_its_file(find(key)->where(), key));
        try {
            return read_line(*file, find(key + "_file")->where());
        } catch (const Error& error) {
            if (!problem) problem = error.message();
            return "";
        }
    }

    [[nodiscard]] ServiceRoute route(const std::string& url_key, UrlSchemes schemes) const {
        ServiceRoute route{.ca_file = path("ca_file").value_or("")};
        if (const Field* proxy = find("proxy")) route.proxy = proxy->text();
        route.url = secret(url_key, route.problem);
        if (route.problem || is_url(route.url, schemes)) return route;
        const Field* inline_url = find(url_key);
        const Field& at = inline_url != nullptr ? *inline_url : *find(url_key + "_file");
        route.problem =
            with_full_width_remark(msg::service_url_invalid(at.where(), schemes.secure, schemes.plain), route.url);
        if (inline_url != nullptr) throw Error(Fault::Usage, *route.problem);
        return route;
    }

private:
    static bool is_url(std::string_view url, UrlSchemes schemes) {
        const std::size_t end = url.find("://");
        if (end == std::string_view::npos || url.find_first_of("/?#:", end + 3) == end + 3 || url.size() == end + 3)
            return false;
        const std::string_view scheme = url.substr(0, end);
        return (same_name(scheme, schemes.secure) || same_name(scheme, schemes.plain)) &&
               std::ranges::none_of(url, [](unsigned char c) { return c <= ' '; });
    }

    [[nodiscard]] std::string read_line(const std::filesystem::path& file, const Message& where) const {
        // The path is not shown, since people put the secret itself here by mistake.
        if (std::error_code error; !std::filesystem::exists(file, error) && error != std::errc::permission_denied)
            throw Error(Fault::Usage, msg::secret_file_missing(where, folder_.string()));
        std::string line(trim(read_text_file(file)));
        if (line.empty() || line.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos)
            throw Error(Fault::Usage, msg::secret_file_invalid(where, file.string()));
        return line;
    }

    std::span<const Field> fields_;
    const std::filesystem::path& folder_;
    const Surroundings& surroundings_;
};

std::vector<std::string> keys_of_channel(ChannelType type) {
    std::vector<std::string> keys{"type", "url", "url_file", "proxy", "ca_file"};
    if (type == ChannelType::Dingtalk || type == ChannelType::Feishu)
        keys.insert(keys.end(), {"secret", "secret_file"});
    if (type == ChannelType::Email)
        keys.insert(keys.end(), {"from", "to", "user", "password", "password_file", "starttls"});
    return keys;
}

const Field& required_key(const ServiceKeys& keys, const std::string& key, const Field& entry) {
    if (const Field* field = keys.find(key)) return *field;
    throw Error(Fault::Usage, msg::channel_lacks_key(entry.where(), key));
}

std::string mail_address(const std::string& text, const Field& field) {
    constexpr std::size_t longest_address = 254;
    static const std::regex bare_address(R"([\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+)");
    if (text.size() <= longest_address && std::regex_match(text, bare_address)) return text;
    throw Error(Fault::Usage, msg::mail_address_invalid(field.where()));
}

MailAccount parse_mail_account(const ServiceKeys& keys, const Field& entry, ServiceRoute& route) {
    const Field& from = required_key(keys, "from", entry);
    const Field& to = required_key(keys, "to", entry);
    MailAccount account{.from = mail_address(from.text(), from),
                        .user = keys.text("user").value_or(""),
                        .password = keys.secret("password", route.problem)};
    for (const std::string& address : to.value_list()) account.to.push_back(mail_address(address, to));
    if (account.user.empty() == keys.has_secret("password"))
        throw Error(Fault::Usage, msg::mail_login_incomplete(entry.where()));
    // A password goes in clear only if the settings say so.
    if (!account.user.empty() || route.url.find('@') != std::string::npos) account.starttls = StartTls::Required;
    if (const Field* starttls = keys.find("starttls")) account.starttls = starttls->choice<StartTls>();
    return account;
}

Channel parse_channel(const Field& entry, const std::filesystem::path& folder, const Surroundings& surroundings) {
    std::vector<std::string> all_keys = keys_of_channel(ChannelType::Email);
    all_keys.insert(all_keys.end(), {"secret", "secret_file"});
    const std::vector<Field> fields = entry.fields(all_keys, "{}");
    const ServiceKeys keys(fields, folder, surroundings);

    Channel channel{.type = required_key(keys, "type", entry).choice<ChannelType>()};
    for (const Field& field : fields) {
        if (!field.is_null() && std::ranges::count(keys_of_channel(channel.type), field.key()) == 0)
            throw Error(Fault::Usage, msg::key_not_for_channel(field.where(), name_of(channel.type)));
    }
    if (!keys.has_secret("url")) throw Error(Fault::Usage, msg::channel_lacks_url(entry.where()));
    const bool is_mail = channel.type == ChannelType::Email;
    channel.route = keys.route("url", is_mail ? mail_schemes : web_schemes);
    channel.secret = keys.secret("secret", channel.route.problem);
    if (is_mail) channel.mail = parse_mail_account(keys, entry, channel.route);
    // A file stands for its URL, so that alerts wait for a channel while the file cannot be read.
    const std::string place = keys.path("url_file").value_or(channel.route.url);
    channel.id = std::string(name_of(channel.type)) + "-" + short_hash(place + " " + join(channel.mail.to));
    return channel;
}

std::filesystem::path usual_state_dir(const std::filesystem::path& config_folder, const Surroundings& surroundings) {
    if (const auto state = directory_variable(surroundings, "XDG_STATE_HOME")) return *state / "gmsync";
    const auto home = directory_variable(surroundings, "HOME");
    return home ? *home / ".local/state/gmsync" : config_folder;
}

}  // namespace

AlertSettings parse_alert_settings(std::span<const Field> fields, const std::filesystem::path& config_folder,
                                   const Surroundings& surroundings) {
    const ServiceKeys keys(fields, config_folder, surroundings);
    AlertSettings settings{.site = keys.text("site"),
                           .state_dir = keys.path("state_dir").value_or(usual_state_dir(config_folder, surroundings))};
    if (keys.has_secret("heartbeat_url")) settings.heartbeat = keys.route("heartbeat_url", web_schemes);
    const Field* notify = keys.find("notify");
    if (notify == nullptr) return settings;
    for (const Field& entry : notify->object_list(R"([{"type": "dingtalk", "url_file": "ding.url"}])")) {
        Channel channel = parse_channel(entry, config_folder, surroundings);
        if (std::ranges::count(settings.channels, channel.id, &Channel::id) > 0)
            throw Error(Fault::Usage, msg::channel_set_twice(entry.where()));
        channel.number = settings.channels.size() + 1;
        settings.channels.push_back(std::move(channel));
    }
    return settings;
}

}  // namespace gmsync
