#include "db/gzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

namespace gmsync {

std::optional<Unpacked> gunzip_start(std::string_view packed, std::size_t most_bytes) {
    constexpr int gzip_window = MAX_WBITS + 16;
    std::string bytes(most_bytes, '\0');
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                    .avail_in = static_cast<uInt>(packed.size()),
                    .next_out = reinterpret_cast<Bytef*>(bytes.data()),
                    .avail_out = static_cast<uInt>(bytes.size())};
    if (inflateInit2(&stream, gzip_window) != Z_OK) throw std::bad_alloc();
    const int result = inflate(&stream, Z_SYNC_FLUSH);
    inflateEnd(&stream);
    if (result != Z_OK && result != Z_STREAM_END) return std::nullopt;
    bytes.resize(stream.total_out);
    return Unpacked{std::move(bytes), result == Z_STREAM_END && stream.avail_in == 0};
}

}  // namespace gmsync
