// Which students each assistant has, and viewing the site as a student.
#include "app/site_triage.h"
#include "web/gate.h"
#include "web/pages/forms.h"
#include "web/routes.h"

static void add_box(Html *html, const char *name, const char *value, bool is_ticked,
                    const char *text) {
    html_add(html,
             "<label><input type=\"checkbox\" name=\"%s\" value=\"%s\"%s> <bdi>%s</bdi></label>",
             name, value, is_ticked ? " checked" : "", text);
}

static void add_form(Html *html, Exchange *exchange, const Duty *duty, const Strings *sections) {
    SCOPED(buf_dispose) Buf ids = {0};
    strings_join(&ids, &duty->students, ", ");
    begin_form(html, exchange, "/staff/assistants", NULL);
    add_hidden(html, "assistant", duty->assistant);
    html_add(html, "<fieldset class=\"boxes\"><legend>Marks and answers for</legend>");
    add_box(html, "everyone", "1", duty->everyone, "everyone");
    VEC_EACH (section, sections)
        add_box(html, "section", *section, strings_contain(&duty->sections, *section),
                arena_format(&exchange->arena, "section %s", *section));
    html_add(
        html,
        "</fieldset><label>Further ids, parted by commas <input name=\"ids\" value=\"%s\"></label>",
        buf_text(&ids));
    end_form_with_reason(html, "Save");
}

static void add_assistant(Html *html, Exchange *exchange, const Duty *duty,
                          const Strings *sections) {
    html_add(html, "<section class=\"card\"><h2><bdi>%s</bdi></h2><p>Has <bdi>%s</bdi>.</p>",
             duty->assistant, duty_text(&exchange->arena, duty));
    if (duty->time) {
        html_add(html, "<p class=\"muted\">Set by <bdi>%s</bdi> · ", duty->user);
        add_time(html, exchange, duty->time);
        html_add(html, " · <bdi>%s</bdi></p>", duty->reason);
    }
    if (exchange->visit.person.role == AS_INSTRUCTOR)
        add_form(html, exchange, duty, sections);
    html_add(html, "</section>");
}

bool page_assistants(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    Assistants assistants;
    if (!app_assistants_on_site(&assistants, &exchange->visit, error))
        return false;
    html_add(&html, "<div class=\"top\"><div><h1>Assistants</h1><p class=\"lede\">Each marks and "
                    "answers only for "
                    "their own students, in all tasks.</p></div></div><div class=\"panels\">");
    add_done_note(&html, exchange, "Saved. It holds from their next click.");
    VEC_EACH (duty, &assistants.duties)
        add_assistant(&html, exchange, duty, &assistants.sections);
    if (!assistants.duties.count)
        html_add(&html, "<p class=\"empty\">There is none yet. <code>pargrade invite --staff NAME "
                        "--role assistant</code> makes a link for one.</p>");
    html_add(&html, "</div>");
    frame_reply(exchange, &(Frame){.title = "Assistants"}, &html);
    return true;
}

bool post_assistants(Exchange *exchange, Error *error) {
    Arena *arena = &exchange->arena;
    const char *ids = exchange_field(exchange, "ids"),
               *assistant = exchange_field(exchange, "assistant");
    Duty duty = {.assistant = assistant ? assistant : "",
                 .everyone = exchange_field(exchange, "everyone"),
                 .sections = exchange_fields(exchange, "section"),
                 .reason = exchange_field(exchange, "why")};
    Strings pieces = {0};
    strings_split(arena, &pieces, ids ? ids : "", ",");
    VEC_EACH (piece, &pieces) {
        Bytes id = bytes_trim(bytes_of(*piece));
        if (id.size)
            *VEC_ADD(arena, &duty.students) = arena_copy(arena, id.data, id.size);
    }
    bool done = app_assign_on_site(&exchange->visit, &duty, error);
    if (!done && error->kind == ERROR_NOT_FOUND)
        error->kind = ERROR_INPUT;
    return reply_to_form(exchange, done, "/staff/assistants", error);
}

// Without a student, it ends the view.
bool post_view_as(Exchange *exchange, Error *error) {
    const char *student = exchange_field(exchange, "student");
    Visit trial = exchange->visit;
    if (student && !app_view_as(&trial, student, false, error))
        return false;
    gate_set_viewed(exchange, student);
    reply_redirect(exchange, student ? "/" : "/staff");
    return true;
}
