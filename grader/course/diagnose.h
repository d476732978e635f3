// What is wrong with a YAML file, in words for the person who typed it. Private to this module.
#ifndef COURSE_DIAGNOSE_H
#define COURSE_DIAGNOSE_H

#include "course/document.h"

#include <yaml.h>

Position position_of_mark(yaml_mark_t mark);
// From a position to the end of its line.
Bytes document_rest_of_line(const Document *document, Position position);

// Explains why the parser stopped.
void diagnose_syntax(Error *error, const Document *document, const yaml_parser_t *parser);
// Refuses a scalar that a word processor put in curly quotes, which YAML takes for text.
bool diagnose_curly_quotes(const Node *scalar, Error *error);
// Refuses a pattern that is valid YAML, but not the one that was meant.
bool diagnose_pattern(const Node *pattern, Error *error);

// Adds `; did you mean "x"?`, or else all of `known` (NULL-ended).
void add_suggestion(Buf *out, const char *word, const char *const *known);
bool names_contain(const char *const *names, const char *name);

#endif
