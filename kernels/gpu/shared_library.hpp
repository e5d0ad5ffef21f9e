#pragma once

#include <dlfcn.h>

#include <initializer_list>
#include <stdexcept>
#include <string>

namespace carom::gpu {

/// A library opened at run time, so that the program starts on machines without it. It stays open.
class SharedLibrary {
 public:
  /// Opens the first of `paths` that exists.
  SharedLibrary(std::initializer_list<const char*> paths, const std::string& remedy) {
    std::string cause;
    for (const char* path : paths) {
      handle_ = dlopen(path, RTLD_NOW);
      if (handle_ != nullptr) return;
      if (cause.empty()) cause = dlerror();
    }
    throw std::runtime_error(cause + "; " + remedy);
  }

  template <class Function>
  Function* find(const char* name) const {
    void* symbol = dlsym(handle_, name);
    if (symbol == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function*>(symbol);
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace carom::gpu

/// A function of a SharedLibrary, with the type that its header declares.
#define CAROM_IMPORT(library, function) (library).find<decltype(function)>(#function)
