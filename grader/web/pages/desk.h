// The form in which a student writes, tries and hands in. assets/desk.js makes an editor of it.
#ifndef PAGES_DESK_H
#define PAGES_DESK_H

#include "web/pages/card.h"

void add_desk(Html *html, Exchange *exchange, const TaskDesk *desk);

#endif
