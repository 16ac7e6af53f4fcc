#include <catch2/catch.hpp>

#include "policy/meanings.hpp"

using namespace gmsync;

TEST_CASE("only a long irregular value counts as a random id") {
    for (const char* id : {"d93fa3b2c1d04e5f8a7b6c5d", "7f3c2a90-5be1-4c57-9d0e-2f6a81c4d7b3"}) CHECK(is_random_id(id));
    for (const char* other :
         {"7", "1234567890123456789", "DATASET_UPDATE_FAILED", "2026-03-01 08:00:00", "someone1@example.com"})
        CHECK_FALSE(is_random_id(other));
}

TEST_CASE("a state reads as a failure in the usual spellings") {
    for (const char* state : {"FAILED", "SendFailure", "error", "TIMED_OUT", "NODE_FAIL", "执行失败"})
        CHECK(is_failed_state(state));
    for (const char* state : {"FINISHED", "CANCELED", "NO_ERROR", "无异常", "3", ""})
        CHECK_FALSE(is_failed_state(state));
}

TEST_CASE("a row is softly deleted by a flag or a time") {
    for (const char* flag : {"1", "Y", "true", "2026-03-01 08:00:00"}) CHECK(is_soft_deleted(flag));
    for (const char* flag : {"0", "N", "false", "", "0000-00-00 00:00:00"}) CHECK_FALSE(is_soft_deleted(flag));
    CHECK_FALSE(is_soft_deleted(std::nullopt));
}
