#include "sources/mysql/binlog/scalars.hpp"

#include <array>

#include "model/text.hpp"
#include "sources/mysql/binlog/bytes.hpp"

namespace gmsync::mysql::binlog {
namespace {

/// A decimal is stored in groups of nine digits, with a shorter group at either end.
constexpr unsigned group_digits = 9;
constexpr std::array<std::size_t, group_digits + 1> group_size{0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

std::size_t digits_size(unsigned digits) {
    return digits / group_digits * group_size[group_digits] + group_size[digits % group_digits];
}

std::uint64_t magnitude(std::int64_t number) {
    return number < 0 ? 0 - static_cast<std::uint64_t>(number) : static_cast<std::uint64_t>(number);
}

}  // namespace

void append_number(std::string& out, std::uint64_t number, std::size_t width) {
    std::array<char, 20> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    const auto size = static_cast<std::size_t>(end - digits.data());
    if (size < width) out.append(width - size, '0');
    out.append(digits.data(), size);
}

void append_signed(std::string& out, std::int64_t number) {
    if (number < 0) out += '-';
    append_number(out, magnitude(number));
}

std::size_t decimal_size(unsigned precision, unsigned scale) {
    expect(precision > 0 && scale <= precision);
    return digits_size(precision - scale) + digits_size(scale);
}

void append_decimal(std::string& out, std::string_view bytes, unsigned precision, unsigned scale) {
    expect(bytes.size() == decimal_size(precision, scale));
    // So that the bytes sort as the numbers do, the first bit is inverted, and every bit of a negative number.
    const bool negative = (static_cast<std::uint8_t>(bytes.front()) & 0x80U) == 0;
    ByteReader in(bytes);
    const auto append_group = [&](unsigned digits) {
        if (digits == 0) return;
        const std::size_t bits = 8 * group_size[digits];
        const bool is_first = in.rest().size() == bytes.size();
        std::uint64_t group = big_endian(in.take(group_size[digits]));
        if (is_first) group ^= std::uint64_t{1} << (bits - 1);
        if (negative) group ^= (std::uint64_t{1} << bits) - 1;
        const std::size_t end = out.size() + digits;
        append_number(out, group, digits);
        expect(out.size() == end);
    };
    if (negative) out += '-';
    const std::size_t start = out.size();
    out += '0';
    append_group((precision - scale) % group_digits);
    for (unsigned i = 0; i < (precision - scale) / group_digits; ++i) append_group(group_digits);
    out.erase(start, std::min(out.find_first_not_of('0', start), out.size() - 1) - start);
    if (scale > 0) out += '.';
    for (unsigned i = 0; i < scale / group_digits; ++i) append_group(group_digits);
    append_group(scale % group_digits);
}

TimeParts unpack_time(std::int64_t packed) {
    const std::uint64_t bits = magnitude(packed);
    return {.negative = packed < 0,
            .hour = bits >> 36U,
            .minute = bits >> 30U & 63U,
            .second = bits >> 24U & 63U,
            .microsecond = bits & 0xFFFFFFU};
}

TimeParts unpack_datetime(std::int64_t packed) {
    expect(packed >= 0);
    TimeParts time = unpack_time(packed);
    const std::uint64_t months = time.hour >> 10U;
    time.year = months / 13;
    time.month = months % 13;
    time.day = time.hour >> 5U & 31U;
    time.hour &= 31U;
    return time;
}

void append_date(std::string& out, const TimeParts& time) {
    expect(time.year <= 9999 && time.month <= 12 && time.day <= 31);
    append_number(out, time.year, 4);
    append_number(out += '-', time.month, 2);
    append_number(out += '-', time.day, 2);
}

void append_time(std::string& out, const TimeParts& time) {
    expect(time.hour <= 838 && time.minute < 60 && time.second < 60 && time.microsecond < 1'000'000);
    if (time.negative) out += '-';
    append_number(out, time.hour, 2);
    append_number(out += ':', time.minute, 2);
    append_number(out += ':', time.second, 2);
    append_number(out += '.', time.microsecond, 6);
}

void append_datetime(std::string& out, const TimeParts& time) {
    append_date(out, time);
    append_time(out += ' ', time);
}

void append_uuid(std::string& out, std::string_view bytes) {
    ByteReader in(bytes);
    out += to_hex(in.take(4));
    for (const std::size_t size : {2, 2, 2, 6}) out.append("-").append(to_hex(in.take(size)));
}

void append_inet6(std::string& out, std::string_view bytes) {
    std::array<std::uint64_t, 8> words{};
    ByteReader in(bytes);
    for (std::uint64_t& word : words) word = big_endian(in.take(2));
    // Unlike inet_ntop, MariaDB shortens even a single word of zero.
    std::size_t gap = words.size();
    std::size_t gap_size = 0;
    for (std::size_t i = 0, run = 0; i < words.size(); ++i) {
        run = words[i] == 0 ? run + 1 : 0;
        if (run <= gap_size) continue;
        gap_size = run;
        gap = i + 1 - run;
    }
    if (gap == 0 && (gap_size == 6 || (gap_size == 5 && words[5] == 0xFFFF))) {
        return append_inet4(out += gap_size == 6 ? "::" : "::ffff:", bytes.substr(12));
    }
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i == gap) out += "::";
        if (i >= gap && i < gap + gap_size) continue;
        if (i > 0 && i != gap + gap_size) out += ':';
        std::array<char, 4> digits{};
        out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), words[i], 16).ptr);
    }
}

void append_inet4(std::string& out, std::string_view bytes) {
    ByteReader in(bytes);
    append_number(out, in.byte());
    for (int part = 1; part < 4; ++part) append_number(out += '.', in.byte());
}

}  // namespace gmsync::mysql::binlog
