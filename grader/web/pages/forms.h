// The pieces of staff's forms, which all work without scripts.
#ifndef PAGES_FORMS_H
#define PAGES_FORMS_H

#include "web/pages/frame.h"

// `rest` follows the task's name: "holds". It is a path of the site, without the prefix.
const char *staff_path(Exchange *exchange, const char *task, const char *rest);
// Of the staff's page about one student.
const char *student_path(Exchange *exchange, const char *task, const char *student);

// `id` may be NULL.
void begin_form(Html *html, Exchange *exchange, const char *path, const char *id);
void add_hidden(Html *html, const char *name, const char *value);
// It must be filled in.
void add_text_field(Html *html, const char *label, const char *name, const char *example);
// The field `why`, the button, and the form's end.
void end_form_with_reason(Html *html, const char *button);
// What stands between backticks is a command.
void add_with_commands(Html *html, Arena *arena, const char *text);
// The same as a paragraph.
void add_advice(Html *html, Arena *arena, const char *text);

// All that were sent under that name.
Strings exchange_fields(Exchange *exchange, const char *name);
// Goes on to `path`, where add_done_note then speaks. After bad input it shows the form again, so
// that nothing typed is lost. Any other error is the caller's to return.
bool reply_to_form(Exchange *exchange, bool done, const char *path, const Error *error);
bool is_after_form(const Exchange *exchange);
void add_done_note(Html *html, const Exchange *exchange, const char *text);

#endif
