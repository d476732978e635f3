// The page that staff start from.
#ifndef PAGES_CLASS_PAGE_H
#define PAGES_CLASS_PAGE_H

#include "pages/overview.h"

// Sorts what the overview has gathered.
void class_page_render(Buf *out, Overview *overview);
// For a page of the site.
void class_sections_write(Html *out, Overview *overview);

#endif
