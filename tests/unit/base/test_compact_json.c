#include "base/compact_json.h"

#include "check.h"

#include <string.h>

static void check_same(Bytes text) {
    SCOPED(json_dispose) json_t *ours = compact_json_read(text);
    SCOPED(json_dispose) json_t *theirs = json_loadb(text.data, text.size, 0, NULL);
    assert_true(theirs ? json_equal(ours, theirs) : ours == NULL);
}

static void it_agrees_with_jansson_on_every_cut_and_changed_byte(void **state) {
    static const char bytes[] = "\"\\{}[],:0 9-.e\xc3\n";
    char sample[] =
        "{\"a\":[0,10,-3,0.5,1e3,999999999999999999,9223372036854775807,true,false,null],"
        "\"b\":{\"c\":\"x\\n\\\"\\\\\",\"d\":\"\xc3\xa9\",\"e\":\"\",\"f\":{},\"g\":[]}}";
    (void)state;
    SCOPED(json_dispose) json_t *whole = compact_json_read(bytes_of(sample));
    assert_string_equal(json_get_text(json_object_get(whole, "b"), "c"), "x\n\"\\");
    size_t size = strlen(sample);
    for (size_t place = 0; place <= size; place++) {
        char original = sample[place];
        check_same((Bytes){sample, place});
        for (size_t i = 0; i + 1 < sizeof bytes; i++) {
            sample[place] = bytes[i];
            check_same((Bytes){sample, size});
        }
        sample[place] = original;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_jansson_on_every_cut_and_changed_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
