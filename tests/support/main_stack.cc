// Linked into every program that tests/sanitized builds.
//
// SystemC 2.3.4 tells AddressSanitizer of each change of stack, but gives the main stack no bounds.
// An exception there then leaves its frames poisoned, which leads to false reports.

#include <cstddef>

#include <dlfcn.h>
#include <pthread.h>

extern "C" void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom,
                                               std::size_t size) {
  static auto* const next = reinterpret_cast<decltype(&__sanitizer_start_switch_fiber)>(
      dlsym(RTLD_NEXT, "__sanitizer_start_switch_fiber"));
  static void* main_bottom = nullptr;
  static std::size_t main_size = 0;
  if (main_size == 0) {
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &main_bottom, &main_size);
    pthread_attr_destroy(&attributes);
  }
  next(fake_stack, size == 0 ? main_bottom : bottom, size == 0 ? main_size : size);
}
