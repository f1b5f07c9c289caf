# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where schedmetrics is installed> && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(mesos-master LANGUAGES CXX)

find_package(schedmetrics 1.0 REQUIRED)
find_package(Threads REQUIRED)

add_library(master OBJECT main.cpp master.cpp)
target_link_libraries(master PRIVATE schedmetrics::shared)

# A real project needs only one of the two.
foreach(linkage shared static)
  add_executable(mesos-master-${linkage} $<TARGET_OBJECTS:master>)
  target_link_libraries(mesos-master-${linkage} PRIVATE schedmetrics::${linkage} Threads::Threads)
endforeach()
