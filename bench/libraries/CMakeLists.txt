list(APPEND CMAKE_PREFIX_PATH ${PULSEPOOL_BENCH_PEERS})
find_package(dnnl REQUIRED)
find_package(OpenCV REQUIRED core imgproc)
find_library(ONNXRUNTIME_LIBRARY onnxruntime REQUIRED)
find_path(ONNXRUNTIME_INCLUDE onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime/core/session REQUIRED)
find_library(XNNPACK_LIBRARY XNNPACK REQUIRED)
find_library(OPENMP_LIBRARY gomp REQUIRED)

add_library(bench_libraries OBJECT onednn.cpp onnxruntime.cpp opencv.cpp opencv_video.cpp streaming.cpp xnnpack.cpp)
set_target_properties(bench_libraries PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_include_directories(bench_libraries SYSTEM PRIVATE ${ONNXRUNTIME_INCLUDE})
# The peers need the C++ runtime that came with them, which may be newer than the system's.
target_link_directories(bench_libraries PUBLIC ${PULSEPOOL_BENCH_PEERS}/lib)
target_link_libraries(bench_libraries PUBLIC pulsepool::pulsepool DNNL::dnnl ${OPENMP_LIBRARY}
                      ${OpenCV_LIBS} ${ONNXRUNTIME_LIBRARY} ${XNNPACK_LIBRARY})

target_compile_definitions(pulsepool-bench PRIVATE WITH_LIBRARIES)
target_link_libraries(pulsepool-bench PRIVATE bench_libraries)
