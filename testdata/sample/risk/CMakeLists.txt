cmake_minimum_required(VERSION 3.16)
project(risk CXX)
set(CMAKE_CXX_STANDARD 17)

add_library(risk SHARED src/risk.cpp)
target_include_directories(risk PUBLIC include)

find_package(GTest)
if(GTest_FOUND)
  add_executable(risk_test tests/risk_test.cpp)
  target_link_libraries(risk_test risk GTest::gtest_main)
endif()
