#include "kernels/gpu/nvrtc.hpp"

#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "kernels/gpu/shared_library.hpp"
#include "kernels/gpu/source.hpp"

namespace carom::gpu {
namespace {

constexpr std::array kOptions{"--std=c++20", "--fmad=false", "--device-as-default-execution-space",
                              "--ptxas-options=-v"};

const SharedLibrary& nvrtc() {
  static const SharedLibrary library(
      {CAROM_NVRTC_NAME, CAROM_NVRTC_FOLDER "/" CAROM_NVRTC_NAME},
      "the GPU needs NVRTC, from the CUDA toolkit or the PyPI package nvidia-cuda-nvrtc, in "
      "LD_LIBRARY_PATH");
  return library;
}

void check(nvrtcResult result, const std::string& log = "") {
  if (result == NVRTC_SUCCESS) return;
  throw std::runtime_error(std::string("NVRTC: ") +
                           CAROM_IMPORT(nvrtc(), nvrtcGetErrorString)(result) + "\n" + log);
}

/// The newest architecture that NVRTC knows and that this one can run.
int nearest_supported(int architecture) {
  int count = 0;
  check(CAROM_IMPORT(nvrtc(), nvrtcGetNumSupportedArchs)(&count));
  std::vector<int> supported(static_cast<std::size_t>(count));
  check(CAROM_IMPORT(nvrtc(), nvrtcGetSupportedArchs)(supported.data()));
  const auto newer = std::ranges::upper_bound(supported, architecture);
  if (newer == supported.begin()) throw std::runtime_error("this GPU is too old for NVRTC");
  return *(newer - 1);
}

std::string fetch(nvrtcProgram program, decltype(nvrtcGetPTXSize)* get_size,
                  decltype(nvrtcGetPTX)* get) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string bytes(size, '\0');
  check(get(program, bytes.data()));
  return bytes;
}

}  // namespace

std::string compiler_identity() {
  int major = 0;
  int minor = 0;
  check(CAROM_IMPORT(nvrtc(), nvrtcVersion)(&major, &minor));
  std::string identity = std::to_string(major) + "." + std::to_string(minor);
  for (const char* option : kOptions) identity += option;
  for (const Header& header : kernel_headers()) identity += header.text;
  return identity;
}

Binary compile(const std::string& source, int architecture) {
  std::vector<const char*> paths;
  std::vector<const char*> texts;
  for (const Header& header : kernel_headers()) {
    paths.push_back(header.path);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  check(CAROM_IMPORT(nvrtc(), nvrtcCreateProgram)(&program, source.c_str(), "kernel.cu",
                                                  static_cast<int>(paths.size()), texts.data(),
                                                  paths.data()));
  const std::unique_ptr<nvrtcProgram, decltype(nvrtcDestroyProgram)*> owner(
      &program, CAROM_IMPORT(nvrtc(), nvrtcDestroyProgram));

  const int target = nearest_supported(architecture);
  const bool native = target == architecture;
  const std::string target_option =
      (native ? "-arch=sm_" : "-arch=compute_") + std::to_string(target);
  std::vector<const char*> options(kOptions.begin(), kOptions.end());
  options.push_back(target_option.c_str());
  const nvrtcResult result = CAROM_IMPORT(nvrtc(), nvrtcCompileProgram)(
      program, static_cast<int>(options.size()), options.data());
  const std::string log = fetch(program, CAROM_IMPORT(nvrtc(), nvrtcGetProgramLogSize),
                                CAROM_IMPORT(nvrtc(), nvrtcGetProgramLog));
  check(result, log);
  if (native) {
    return {fetch(program, CAROM_IMPORT(nvrtc(), nvrtcGetCUBINSize),
                  CAROM_IMPORT(nvrtc(), nvrtcGetCUBIN)),
            log};
  }
  return {
      fetch(program, CAROM_IMPORT(nvrtc(), nvrtcGetPTXSize), CAROM_IMPORT(nvrtc(), nvrtcGetPTX)),
      log};
}

}  // namespace carom::gpu
