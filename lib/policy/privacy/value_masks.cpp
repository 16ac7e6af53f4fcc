#include "policy/privacy/value_masks.hpp"

#include <openssl/core_names.h>
#include <openssl/evp.h>

#include "messages/storage_policy.hpp"
#include "model/text.hpp"
#include "policy/masking.hpp"
#include "policy/privacy/column_policy.hpp"

namespace gmsync {
namespace {

constexpr std::size_t bytes_of_hash = 32;

bool has_form_of_hash(std::string_view value) {
    return value.size() == 2 * bytes_of_hash && value.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_domain(std::string_view text) {
    const auto fits = [](char c) { return is_letter(c) || is_digit(c) || c == '.' || c == '-'; };
    const std::size_t dot = text.rfind('.');
    return dot != std::string_view::npos && text.size() - dot > 2 && lower_ascii(text.back()) >= 'a' &&
           std::ranges::all_of(text, fits);
}

/// Applies the partial mask. Masking its result again changes nothing, so a stored value may pass through twice.
std::string hint_of(std::string_view value) {
    if (value.empty() || value == Masker::mask_text) return std::string(value);
    if (!is_utf8(value)) return std::string(Masker::mask_text);
    const auto first = [&](int count) {
        const auto* end =
            std::ranges::find_if(value, [&](char byte) { return begins_character(byte) && count-- == 0; });
        return std::string(value.begin(), end);
    };
    const auto last = [&](int count) {
        const auto start = std::find_if(value.rbegin(), value.rend(),
                                        [&](char byte) { return begins_character(byte) && --count == 0; });
        return std::string(std::prev(start.base()), value.end());
    };
    const std::size_t at = value.find('@');
    if (at != std::string_view::npos && at > 0 && is_domain(value.substr(at + 1)))
        return first(1) + "***" + std::string(value.substr(at));
    const auto length = std::ranges::count_if(value, begins_character);
    if (length >= 11) return first(3) + "****" + last(4);
    if (length >= 8) return first(2) + "****" + last(2);
    return length == 1 ? "*" : first(1) + "*";
}

}  // namespace

class ColumnMasker::Hmac {
public:
    explicit Hmac(std::string_view secret) {
        std::string digest = "SHA256";
        const std::array parameters{OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
                                    OSSL_PARAM_construct_end()};
        require(context_ && EVP_MAC_init(context_.get(), bytes(secret), secret.size(), parameters.data()) == 1);
    }

    std::string hex_of(std::string_view value) {
        std::array<unsigned char, bytes_of_hash> hash{};
        std::size_t size = 0;
        // Without a key, EVP_MAC_init starts again with the one that it has.
        require(EVP_MAC_init(context_.get(), nullptr, 0, nullptr) == 1 &&
                EVP_MAC_update(context_.get(), bytes(value), value.size()) == 1 &&
                EVP_MAC_final(context_.get(), hash.data(), &size, hash.size()) == 1);
        return to_hex({reinterpret_cast<const char*>(hash.data()), size});
    }

private:
    static const unsigned char* bytes(std::string_view text) {
        return reinterpret_cast<const unsigned char*>(text.data());
    }
    static void require(bool has_worked) {
        if (!has_worked) throw Error(Fault::Failed, msg::hashing_failed());
    }

    std::unique_ptr<EVP_MAC, decltype(&EVP_MAC_free)> algorithm_{EVP_MAC_fetch(nullptr, "HMAC", nullptr), EVP_MAC_free};
    std::unique_ptr<EVP_MAC_CTX, decltype(&EVP_MAC_CTX_free)> context_{
        algorithm_ ? EVP_MAC_CTX_new(algorithm_.get()) : nullptr, EVP_MAC_CTX_free};
};

std::optional<Mask> mask_of_member(const ColumnMasks& masks, const MemberPlace& place) {
    std::optional<Mask> found;
    for (const ColumnMask& rule : masks) {
        const bool is_path = rule.members.find('.') != std::string::npos;
        if (matches_pattern(rule.members, place.name) ||
            (is_path && matches_pattern("*." + rule.members, "." + std::string(place.path))))
            found = rule.mask;
    }
    return found;
}

ColumnMasker::ColumnMasker(ColumnMasks masks, const MaskKey& key, const std::string& column)
    : masks_(std::move(masks)) {
    if (!has_hash(masks_)) return;
    if (key.secret.empty())
        throw Error(
            Fault::Failed,
            msg::hash_needs_key(column, key.problem.value_or(msg::no_mask_key())).with_advice(msg::set_mask_key()));
    hmac_ = std::make_shared<Hmac>(key.secret);
}

std::string ColumnMasker::mask(std::string_view value, StoredHashes hashes) {
    hashes_ = hashes;
    if (masks_.at(0).members.empty()) return masked_by(masks_.front().mask, value);
    if (value.empty() || value == "null") return std::string(value);
    return rewrite_members(value, *this).value_or(std::string(Masker::mask_text));
}

bool ColumnMasker::takes(const MemberPlace& place) {
    // Names may be data themselves, such as ids, so only so many short ones are remembered.
    constexpr std::size_t most_paths = 4096;
    constexpr std::size_t longest_path = 256;
    // A name with a dot in it could be taken for a path.
    const bool is_memorable = place.path.size() <= longest_path && place.name.find('.') == std::string_view::npos;
    const auto known = is_memorable ? mask_by_path_.find(place.path) : mask_by_path_.end();
    const std::optional<Mask> mask = known != mask_by_path_.end() ? known->second : mask_of_member(masks_, place);
    if (is_memorable && known == mask_by_path_.end() && mask_by_path_.size() < most_paths)
        mask_by_path_.emplace(place.path, mask);
    // A hint of an object would show a piece of whatever member comes last.
    taken_ = mask == Mask::Partial && !place.is_scalar ? Mask::Redact : mask.value_or(Mask::Redact);
    return mask.has_value();
}

std::optional<std::string> ColumnMasker::rewrite(std::string_view value) {
    return masked_by(taken_, value);
}

std::string ColumnMasker::masked_by(Mask mask, std::string_view value) {
    const bool is_hidden = hashes_ == StoredHashes::Possible && has_form_of_hash(value);
    switch (mask) {
    case Mask::Partial: return hint_of(value);
    case Mask::Hash: return is_hidden ? std::string(value) : hmac_->hex_of(value);
    case Mask::Redact: break;
    }
    return std::string(Masker::mask_text);
}

std::string mask_key_id(const MaskKey& key) {
    constexpr std::size_t digits = 16;
    return ColumnMasker({{"", Mask::Hash}}, key, "").mask("the name of a gmsync mask key").substr(0, digits);
}

void record_mask_key(TableState& table, const MaskKey& key) {
    const auto is_hashed = [](const Column& column) { return has_hash(column.masks); };
    if (!key.secret.empty() && std::ranges::any_of(table.layout.columns, is_hashed))
        table.mask_key_id = mask_key_id(key);
}

bool has_its_mask_key(const TableState& table, const MaskKey& key) {
    return table.mask_key_id.empty() || (!key.secret.empty() && table.mask_key_id == mask_key_id(key));
}

void require_same_mask_key(const MaskKey& key, std::span<const TableState> tables) {
    for (const TableState& table : tables) {
        if (key.secret.empty() || has_its_mask_key(table, key)) continue;
        throw Error(Fault::Usage, msg::another_mask_key(table.layout.table));
    }
}

}  // namespace gmsync
