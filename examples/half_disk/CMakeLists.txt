cmake_minimum_required(VERSION 4.4)
project(half_disk LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
if(NOT TARGET carom::carom)
  find_package(carom REQUIRED)
endif()

add_executable(half_disk main.cpp)
carom_add_obstacle(half_disk half_disk.hpp)
