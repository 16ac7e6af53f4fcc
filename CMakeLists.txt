cmake_minimum_required(VERSION 3.25)
project(gmsync VERSION 1.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# Most of a file's time goes into the headers that it shares with its neighbours, so several are compiled as one.
# Two files of a folder therefore cannot use one private name.
option(CMAKE_UNITY_BUILD "Compile several files as one" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

option(GMSYNC_TESTS "Build the tests" ON)
option(GMSYNC_WERROR "Treat warnings as errors" OFF)
set(GMSYNC_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# g++ 12 reports false overlaps in std::string (-Wrestrict); designated initialisers leave members at their defaults.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
                    -Wno-missing-field-initializers $<$<BOOL:${GMSYNC_WERROR}>:-Werror>)

if(GMSYNC_SANITIZE)
    set(sanitizer_options -fsanitize=${GMSYNC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1
                          -D_GLIBCXX_ASSERTIONS)
    # Instrumented code draws false warnings from the compiler, and takes too much memory for the tests of that.
    set(product_options ${sanitizer_options} -O1 -Wno-error)
    set(test_filter "~[memory]")
    add_link_options(-fsanitize=${GMSYNC_SANITIZE})
endif()

include(cmake/Dependencies.cmake)
include(cmake/Library.cmake)

add_subdirectory(lib)
add_subdirectory(app)
add_subdirectory(packaging)
if(GMSYNC_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
