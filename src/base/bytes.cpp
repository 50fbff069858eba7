#include "base/bytes.h"

#include "base/error.h"

namespace hotline {

void ByteReader::fail_short(const char* what) { fail("{} is shorter than its contents", what); }

}  // namespace hotline
