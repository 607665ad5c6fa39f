# A program that uses liblindy: the installed package, or with -DLINDY_GIT=URL a copy that is built here.
cmake_minimum_required(VERSION 3.21)
project(embed C)

if(LINDY_GIT)
  include(FetchContent)
  set(LINDY_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")
  FetchContent_Declare(lindy GIT_REPOSITORY ${LINDY_GIT} GIT_TAG ${LINDY_GIT_TAG})
  FetchContent_MakeAvailable(lindy)
else()
  find_package(lindy 0.1 REQUIRED)
endif()

add_executable(embed embed.c)
target_link_libraries(embed PRIVATE lindy::lindy)
