/* picolibc's, and with it the access to the core that the small runtime's <string.h> gives. */
#pragma GCC system_header
#include_next <string.h>

#include "runtime.h"
