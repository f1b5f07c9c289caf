# For FetchContent and add_subdirectory, of a release's tarball or of the source. It gives the targets that
# find_package(schedmetrics) does.

cmake_minimum_required(VERSION 3.16)

set(prefix "${CMAKE_CURRENT_SOURCE_DIR}")
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/Cargo.toml")
  set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
  execute_process(COMMAND make install "DESTDIR=${CMAKE_CURRENT_BINARY_DIR}" PREFIX=/prefix
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" RESULT_VARIABLE failure)
  if(failure)
    message(FATAL_ERROR "Could not build schedmetrics, which takes Rust and a C compiler: ${failure}")
  endif()
endif()

if(NOT TARGET schedmetrics::shared)
  include("${prefix}/lib/cmake/schedmetrics/schedmetricsConfig.cmake")
  set_target_properties(schedmetrics::shared schedmetrics::static PROPERTIES IMPORTED_GLOBAL TRUE)
endif()
