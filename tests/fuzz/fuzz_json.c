// Stored JSON, for which the fast reader and jansson must agree.
#include "input.h"

#include "base/compact_json.h"

void fuzz(Input *input) {
    Bytes text = input->rest;
    SCOPED(json_dispose) json_t *ours = compact_json_read(text);
    SCOPED(json_dispose) json_t *theirs = json_loadb(text.data, text.size, 0, NULL);
    insist(ours && theirs ? json_equal(ours, theirs) : ours == theirs, "both readers agree");
}
