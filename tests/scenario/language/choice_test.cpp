#include "support/audited_site.hpp"

using namespace support;

namespace {

/// Tells the language from the refusal of an unknown command, which needs no setting.
std::string language_of(const Installation& user, const Strings& options = {}) {
    const std::string refusal = user.gmsync(Strings{"frobnicate"} + options).err;
    if (refusal.starts_with("gmsync: 错误：未知命令 'frobnicate'；")) return "zh";
    return refusal.starts_with("gmsync: error: unknown command 'frobnicate'; ") ? "en" : refusal;
}

}  // namespace

TEST_CASE_METHOD(Installation, "the language is English whatever the locale") {
    for (const char* name : {"LANG", "LANGUAGE", "LC_ALL"}) environment[name] = "zh_CN.UTF-8";
    CHECK(language_of(*this) == "en");
}

TEST_CASE_METHOD(Installation, "--lang overrides GMSYNC_LANG, which overrides the config file") {
    write_file(folder / "gmsync.json", GENERATE(R"({"lang": "zh"})", R"({"LANG": "zh"})"));
    CHECK(language_of(*this) == "zh");
    environment["GMSYNC_LANG"] = "en";
    CHECK(language_of(*this) == "en");
    CHECK(language_of(*this, {"--lang", "zh"}) == "zh");
    environment["GMSYNC_LANG"] = "zh";
    CHECK(language_of(*this, {"--lang=en"}) == "en");
}

TEST_CASE_METHOD(Installation, "the language comes from the config file that is named, even from a faulty one") {
    write_file(folder / "other.json", R"({"sorce": "sqlite:site.db", "lang": "zh"})");
    CHECK(language_of(*this) == "en");
    CHECK_THAT(gmsync({"status", "--config", "other.json"}).err, Contains("未知配置项 'sorce'；最接近的是 'source'"));
    environment["GMSYNC_CONFIG"] = "other.json";
    CHECK_THAT(gmsync({"--help"}).out, Contains("用法：gmsync [选项] [命令]"));
}

TEST_CASE_METHOD(Installation, "a language may be spelled as a locale, and an unknown one is refused") {
    for (const char* name : {"ZH", "zh_CN", "zh-CN", "zh-Hans", "zh_CN.UTF-8"})
        CHECK(language_of(*this, {"--lang", name}) == "zh");
    CHECK(language_of(*this, {"--lang", "en_US.UTF-8"}) == "en");

    const Outcome refused = gmsync({"status", "--lang", "fr"});
    CHECK(refused.exit_code == 2);
    CHECK_THAT(refused.err, Contains("--lang is 'fr'; give en or zh"));
    write_file(folder / "gmsync.json", R"({"lang": "fr"})");
    CHECK_THAT(gmsync({"status"}).err, Contains(R"(gmsync.json: "lang" is 'fr')"));
    environment["GMSYNC_LANG"] = "cn";
    CHECK_THAT(gmsync({"status"}).err, Contains("GMSYNC_LANG is 'cn'"));
}

TEST_CASE_METHOD(Installation, "init in Chinese writes a config file that keeps to it") {
    const Outcome told = gmsync({"init", "--lang", "zh", "--config", "new.json", "--source",
                                 "mysql://gmsync@127.0.0.1/bi", "--warehouse", "sqlite:archive.db"});
    CHECK_THAT(told.out, Contains("交给源库的 DBA") && Contains("GRANT SELECT ON `bi`.*"));
    CHECK(language_of(*this, {"--config", "new.json"}) == "zh");
}
