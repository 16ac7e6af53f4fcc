find_package(Catch2 2.13 REQUIRED)
find_package(rapidcheck REQUIRED)

# Tests spend their time in servers and in the compiler, so optimising them only slows the build.
add_compile_options(-O0)
add_compile_definitions(CATCH_CONFIG_ENABLE_OPTIONAL_STRINGMAKER CATCH_CONFIG_ENABLE_PAIR_STRINGMAKER)

add_subdirectory(support)

# Makes folder NAME the executable NAME_tests, linked to those of the PRODUCT libraries that exist. Each file is
# one ctest test: files run side by side, and each starts its servers once.
function(gmsync_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 with "" "" "LIBRARIES;PRODUCT")
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    if(NOT sources)
        return()
    endif()
    add_executable(${name}_tests ${sources})
    target_include_directories(${name}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name}_tests PRIVATE test_main ${with_LIBRARIES})
    foreach(library IN LISTS with_PRODUCT)
        target_link_libraries(${name}_tests PRIVATE $<TARGET_NAME_IF_EXISTS:gmsync_${library}>)
    endforeach()
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM stem)
        add_test(NAME ${name}/${stem} COMMAND ${name}_tests --filenames-as-tags "[#${stem}]")
        set_tests_properties(${name}/${stem} PROPERTIES LABELS ${name} TIMEOUT 900)
    endforeach()
endfunction()

gmsync_tests(unit LIBRARIES rapidcheck PRODUCT model policy engine config report)
gmsync_tests(contract LIBRARIES test_support rapidcheck
             PRODUCT engine source_mysql source_sqlite warehouse_sqlite warehouse_postgres config)
gmsync_tests(scenario LIBRARIES test_support)
if(TARGET gmsync)
    add_dependencies(scenario_tests gmsync)
endif()
