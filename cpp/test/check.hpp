#pragma once

#include <cstdio>
#include <cstdlib>

/// Ends the test program, naming the place, unless the condition holds.
#define CHECK(condition)                                                       \
  do {                                                                         \
    if (!(condition)) {                                                        \
      std::fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition); \
      std::_Exit(1);                                                           \
    }                                                                          \
  } while (false)
