add_subdirectory(model)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/config/CMakeLists.txt)
add_subdirectory(config)
endif()
