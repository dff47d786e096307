cmake_minimum_required(VERSION 3.20)
project(separable LANGUAGES CUDA)
find_package(CUDAToolkit REQUIRED)

set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
add_library(shapes STATIC shapes.cu)
add_executable(app main.cu)
target_link_libraries(app PRIVATE shapes CUDA::cudart)
