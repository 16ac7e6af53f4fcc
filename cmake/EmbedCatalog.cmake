# Writes the bytes of the .mo file CATALOG to SOURCE, as gmsync::compiled_chinese_catalog(). Run it with cmake -P.
file(READ ${CATALOG} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${SOURCE} "// Made from lib/messages/zh/ by cmake/EmbedCatalog.cmake.
#include \"messages/translations.hpp\"

static constexpr unsigned char bytes[] = {${bytes}};

std::string_view gmsync::compiled_chinese_catalog() {
    return {reinterpret_cast<const char*>(bytes), sizeof bytes};
}
")
