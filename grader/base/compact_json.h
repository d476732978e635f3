// Reads back JSON that json_write wrote with JSON_COMPACT, faster than jansson's general reader,
// which is most of the cost of exporting a large class.
#ifndef BASE_COMPACT_JSON_H
#define BASE_COMPACT_JSON_H

#include "base/json.h"

// As json_loadb, to which it leaves all that is out of the ordinary. NULL if it is no JSON.
json_t *compact_json_read(Bytes text);

#endif
