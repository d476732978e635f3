#include "base/path.h"
#include "pages/axis.h"
#include "pages/statement.h"

#include "check.h"

#include <math.h>
#include <unistd.h>

static void values_are_escaped(void **state) {
    (void)state;
    SCOPED(html_dispose) Html html = {0};
    html_add(&html, "<a title=\"%s\">%zu %.1f%% %d %lld %g</a>", "\"'<&>\x1b\xff", (size_t)7, 0.25,
             -1, 5LL, 1.5);
    html_text(&html, (Bytes){"<\0bc", 4}, 3);
    assert_string_equal(buf_text(&html.markup), "<a title=\"&quot;&#39;&lt;&amp;&gt;\\x1b\\xff\">"
                                                "7 0.2% -1 5 1.5</a>&lt;\\x00b...");
}

static void no_id_can_pose_as_another(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    const char *marked = html_file_stem(arena, "Ab");
    assert_string_equal(html_file_stem(arena, "00123"), "00123");
    assert_string_not_equal(marked, html_file_stem(arena, "aB"));
    assert_string_not_equal(marked, html_file_stem(arena, marked));
}

static const char *rendered(Scratch *scratch, const char *markdown) {
    SCOPED(html_dispose) Html html = {0};
    const char *path = scratch_write(scratch, "task/README.md", markdown);
    assert_ok(statement_read(&html, path_folder(&scratch->arena, path), &scratch->error),
              &scratch->error);
    return buf_finish(&html.markup, &scratch->arena);
}

static void markdown_is_rendered_as_it_was_saved(void **state) {
    assert_string_equal(
        rendered(*state, "\xEF\xBB\xBF# T\r\n\r\n| a | b |\r\n|---|--:|\r\n| `<` | ~~2~~ |\r\n\r\n"
                         "- x<sub>i</sub>\r\n"),
        "<h3>T</h3><table tabindex=\"0\">"
        "<tr><th>a</th><th class=\"num\">b</th></tr><tr><td><code>&lt;</code></td>"
        "<td class=\"num\"><del>2</del></td></tr></table><ul><li>x<sub>i</sub></li></ul>");
}

static void raw_html_and_scripts_stay_text(void **state) {
    assert_string_equal(
        rendered(*state, "<script>x</script>\n\n<!-- for staff -->\n\n"
                         "<b onclick=y> [a](javascript:z) [b](https://example.org/\")"),
        "<pre>&lt;script&gt;x&lt;/script&gt;\n</pre>"
        "<p>&lt;b onclick=y&gt; a <a href=\"https://example.org/&quot;\">b</a></p>");
}

static void only_the_tasks_own_pictures_are_embedded(void **state) {
    Scratch *scratch = *state;
    scratch_write(scratch, "task/a b.png", "abc");
    assert_int_equal(symlink(scratch_write(scratch, "secret.png", "no"),
                             path_join(&scratch->arena, scratch->folder, "task/link.png")),
                     0);
    assert_string_equal(
        rendered(scratch, "![1](a%20b.png)![2](../secret.png)![3](link.png)![4](http://h/p.png)"),
        "<p><img src=\"data:image/png;base64,YWJj\" alt=\"1\">"
        "<span class=\"muted\">[picture: 2]</span><span class=\"muted\">[picture: 3]</span>"
        "<a href=\"http://h/p.png\">[picture: 4]</a></p>");
}

static void an_axis_covers_any_values_with_few_marks(void **state) {
    static const double ranges[][2] = {{0, 0},        {5, 5},           {-3, -3},
                                       {-1e99, 1e99}, {1e15, 1e15 + 1}, {1e-99, 1e99},
                                       {0.3, 0.31},   {1e-300, 2e-300}};
    for (size_t i = 0; i < 3 * COUNT_OF(ranges); i++) {
        const double *range = ranges[i / 3];
        PlotAxis declared = {.label = "x", .scale = (AxisScale)(i % 3)};
        if (declared.scale != SCALE_LINEAR && range[0] < 1e-100)
            continue;
        Axis axis = axis_fit(&((Scratch *)*state)->arena, &declared, range[0], range[1], 5, false);
        assert_in_range(axis.ticks.count, 2, 8);
        assert_true(axis.ticks.items[0].value <= range[0] + 1e-9 * fabs(range[0]));
        assert_true(axis.ticks.items[axis.ticks.count - 1].value >=
                    range[1] - 1e-9 * fabs(range[1]));
        assert_string_not_equal(axis.ticks.items[0].text, axis.ticks.items[1].text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(values_are_escaped),
                                       SCRATCH_TEST(no_id_can_pose_as_another),
                                       SCRATCH_TEST(markdown_is_rendered_as_it_was_saved),
                                       SCRATCH_TEST(raw_html_and_scripts_stay_text),
                                       SCRATCH_TEST(only_the_tasks_own_pictures_are_embedded),
                                       SCRATCH_TEST(an_axis_covers_any_values_with_few_marks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
