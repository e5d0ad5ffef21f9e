// The same source, for one CPU core.
#include "textbook_billiard.cu"
