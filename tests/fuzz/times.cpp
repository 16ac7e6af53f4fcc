#include "config/input/duration.hpp"
#include "config/input/typed_time.hpp"
#include "fuzz.hpp"
#include "model/fine_times.hpp"
#include "model/value.hpp"

using namespace gmsync;

FUZZ_TARGET(duration) {
    const Duration duration = parse_duration(input, "--lock-wait");
    require(duration >= Duration(0));
    require(must([&] { return parse_duration(format_duration(duration), "--lock-wait"); }) == duration);
}

FUZZ_TARGET(time) {
    const Zone zone(std::chrono::hours(8));
    if (const auto time = parse_iso(input)) require(parse_iso(format_time(time->wall)).value().wall == time->wall);
    read_stamp(input, zone);
    for (const ValueKind kind : {ValueKind::Decimal, ValueKind::Double, ValueKind::Date, ValueKind::DateTime,
                                 ValueKind::Timestamp, ValueKind::Time}) {
        std::string scratch;
        const std::string once(canonical({kind, 20, 3}, input, scratch));
        require(canonical({kind, 20, 3}, once, scratch) == once);
        require(cut_to_microseconds({kind, 20, 9}, input) != input);
    }
    const TypedTime typed = parse_typed_time(input, "--as-of");
    const Instant now(std::chrono::seconds(1'772'323'200));
    require(typed.start(zone, now) <= typed.end(zone, now));
}
