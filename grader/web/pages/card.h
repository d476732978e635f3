// A task's dates and its student's standing, on the list of tasks and above each of its pages.
#ifndef PAGES_CARD_H
#define PAGES_CARD_H

#include "app/site_student.h"
#include "web/pages/frame.h"

void add_dates(Html *html, Exchange *exchange, const TaskCard *card);
// "<b>7</b> / 10"
void add_points(Html *html, Arena *arena, const Grade *grade);
// In place of a student's score.
void add_held(Html *html, const Grade *grade);
// A score that is held has no number.
void add_card_standing(Html *html, Exchange *exchange, const TaskCard *card);
// With the tabs that lead to the task's other pages.
void add_task_header(Html *html, Exchange *exchange, const TaskCard *card);
// The same for a task by its name.
bool add_header_of(TaskCard *card, Html *html, Exchange *exchange, const char *task, Error *error);
// "History · Max-pooling"
const char *title_in_task(Exchange *exchange, const TaskCard *card, const char *page);

#endif
