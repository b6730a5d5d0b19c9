/* picolibc's, and with it the access to the core that the small runtime's <stdio.h> gives. */
#pragma GCC system_header
#include_next <stdio.h>

#include "runtime.h"
