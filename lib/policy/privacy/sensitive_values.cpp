#include "policy/privacy/sensitive_values.hpp"

#include <algorithm>
#include <array>

#include "model/text.hpp"
#include "policy/name_words.hpp"

namespace gmsync {
namespace {

bool is_all_digits(std::string_view text) {
    return std::ranges::all_of(text, is_digit);
}

bool ends_with_any(std::string_view text, std::string_view endings) {
    return std::ranges::any_of(split(endings, ' '), [&](const std::string& ending) { return text.ends_with(ending); });
}
bool is_one_of(std::string_view word, std::string_view words) {
    return std::ranges::count(split(words, ' '), word) > 0;
}

bool is_mobile_number(std::string_view word) {
    if (word.starts_with('+')) return word.size() >= 11 && word.size() <= 16 && is_all_digits(word.substr(1));
    if (word.size() == 13 && word.starts_with("86")) word.remove_prefix(2);
    return word.size() == 11 && word[0] == '1' && word[1] >= '3' && is_all_digits(word);
}

/// GB 11643 gives a region, a date of birth, a serial number, and a check digit by ISO 7064 MOD 11-2.
bool is_id_card_number(std::string_view word) {
    if (word.size() != 18 || !is_all_digits(word.substr(0, 17))) return false;
    const std::string_view century = word.substr(6, 2);
    if ((century != "19" && century != "20") || word.substr(10, 2) > "12" || word.substr(12, 2) > "31") return false;
    int sum = 0;
    for (const char digit : word.substr(0, 17)) sum = (sum + digit - '0') * 2 % 11;
    return lower_ascii(word.back()) == std::string_view("10x98765432")[sum];
}

bool is_bank_card_number(std::string_view word) {
    const bool has_issuer = word.starts_with("62") || (word.size() == 16 && (word[0] == '4' || word[0] == '5'));
    if (word.size() < 16 || word.size() > 19 || !has_issuer || !is_all_digits(word)) return false;
    int sum = 0;
    for (std::size_t i = 0; i < word.size(); ++i) {
        const int digit = (word[word.size() - 1 - i] - '0') * (i % 2 == 0 ? 1 : 2);
        sum += digit / 10 + digit % 10;
    }
    return sum % 10 == 0;
}

bool is_email_address(std::string_view word) {
    const std::size_t at = word.find('@');
    const std::size_t dot = word.rfind('.');
    if (at == std::string_view::npos || at == 0 || dot == std::string_view::npos || dot < at + 2) return false;
    const std::string_view ending = word.substr(dot + 1);
    return ending.size() >= 2 && std::ranges::all_of(ending, is_letter) &&
           !is_one_of(ending, "png jpg jpeg gif svg webp");
}

std::optional<Sensitivity> sensitivity_of_word(std::string_view word) {
    if (is_mobile_number(word)) return Sensitivity::Phone;
    if (is_id_card_number(word)) return Sensitivity::IdCard;
    if (is_bank_card_number(word)) return Sensitivity::BankCard;
    if (is_email_address(word)) return Sensitivity::Email;
    const bool is_web_token = word.starts_with("eyJ") && std::ranges::count(word, '.') == 2;
    const bool has_vendors_prefix = std::ranges::any_of(std::array{"AKIA", "LTAI", "ghp_", "sk-", "xoxb-"},
                                                        [&](const char* prefix) { return word.starts_with(prefix); });
    return word.size() >= 20 && (is_web_token || has_vendors_prefix) ? std::optional(Sensitivity::Token) : std::nullopt;
}

/// Finds a password's hash, a private key, and a secret in a URL or a connection string.
std::optional<SensitiveValue> find_credentials(std::string_view value) {
    for (const std::string_view scheme : {"$2a$", "$2b$", "$2y$", "$argon2", "$6$", "pbkdf2"}) {
        if (value.starts_with(scheme) && value.size() >= 40) return SensitiveValue{Sensitivity::Password, true};
    }
    const std::string text = in_lower_ascii(std::string(value));
    const auto has_value_of = [&](std::string_view key) {
        const std::size_t at = text.find(key);
        return at != std::string::npos && text.find_first_not_of("*&; ", at + key.size()) == at + key.size();
    };
    if (std::ranges::any_of(std::array{"password=", "passwd=", "pwd="}, has_value_of))
        return SensitiveValue{Sensitivity::Password, false};
    if (std::ranges::any_of(std::array{"token=", "secret=", "apikey=", "api_key=", "private key-----"}, has_value_of))
        return SensitiveValue{Sensitivity::Token, false};
    const std::size_t url = text.find("://");
    if (url == std::string::npos) return std::nullopt;
    const std::string authority = text.substr(url + 3, text.find_first_of("/ ", url + 3) - url - 3);
    const std::size_t at = authority.find('@');
    if (at == std::string::npos || authority.find(':') > at) return std::nullopt;
    return SensitiveValue{Sensitivity::Password, false};
}

}  // namespace

std::optional<Sensitivity> sensitivity_of_name(std::string_view name) {
    std::vector<std::string> words = words_of(name);
    while (words.size() > 1 &&
           is_one_of(words.back(), "hash hashed md sha enc encrypted cipher plain text value str bak backup old new"))
        words.pop_back();
    if (words.empty() ||
        is_one_of(words.front(), "is has can need needs enable allow use show require notify send max min total"))
        return std::nullopt;
    if (is_one_of(words.back(), "pwd pass pw salt")) return Sensitivity::Password;
    if (is_one_of(words.back(), "tel cell")) return Sensitivity::Phone;
    if (words.back() == "mail") return Sensitivity::Email;
    if (words.back() == "ssn") return Sensitivity::IdCard;

    constexpr std::array<std::pair<Sensitivity, std::string_view>, 6> endings{{
        {Sensitivity::Password, "password passwd passphrase 密码 口令"},
        {Sensitivity::Token,
         "token secret credential credentials apikey accesskey secretkey privatekey appkey encryptkey encryptionkey "
         "signkey signingkey authkey activationkey 密钥 令牌"},
        {Sensitivity::Phone,
         "phone phones mobile mobiles phoneno phonenum phonenumber mobileno mobilenumber telno 手机 手机号 手机号码 "
         "电话 电话号码"},
        {Sensitivity::Email, "email emails mailaddress mailaddr 邮箱 邮箱地址"},
        {Sensitivity::IdCard,
         "idcard idcardno idcardnumber identitycard identityno identitynumber passport passportno passportnumber "
         "身份证 身份证号 身份证号码"},
        {Sensitivity::BankCard,
         "bankcard bankaccount bankaccountno creditcard cardno cardnumber 银行卡 银行卡号 银行账号"},
    }};
    const std::string joined = join(words, "");
    if (ends_with_any(joined, "automobile microphone headphone headphones iphone")) return std::nullopt;
    if (is_one_of(joined, "idno idnumber")) return Sensitivity::IdCard;
    if (joined == "iban") return Sensitivity::BankCard;
    for (const auto& [kind, of_kind] : endings) {
        if (ends_with_any(joined, of_kind)) return kind;
    }
    return std::nullopt;
}

std::optional<SensitiveValue> sensitivity_of_value(std::string_view value) {
    if (const auto credentials = find_credentials(value)) return credentials;
    std::string compact(value.size() <= 24 ? value : "");
    std::erase_if(compact, [](char c) { return c == ' ' || c == '-'; });
    if (is_mobile_number(compact)) return SensitiveValue{Sensitivity::Phone, true};
    if (is_bank_card_number(compact)) return SensitiveValue{Sensitivity::BankCard, true};

    // Ids and paths are single words, so that digits within them are not taken for a number.
    const auto is_in_word = [](char c) {
        return is_digit(c) || is_letter(c) || std::string_view("@._+-/").find(c) != std::string_view::npos;
    };
    for (const auto* start = value.begin(); start != value.end();) {
        start = std::find_if(start, value.end(), is_in_word);
        const std::string_view word(start, std::find_if_not(start, value.end(), is_in_word));
        start = word.end();
        const auto kind =
            word.size() < 6 ? std::nullopt : sensitivity_of_word(word.substr(0, word.find_last_not_of('.') + 1));
        if (kind) return SensitiveValue{*kind, word.size() == value.size()};
    }
    return std::nullopt;
}

}  // namespace gmsync
