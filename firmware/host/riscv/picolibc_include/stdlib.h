/* picolibc's, and with it the access to the core that the small runtime's <stdlib.h> gives. */
#pragma GCC system_header
#include_next <stdlib.h>

#include "runtime.h"
