// Tells where a name is declared from where it is used, by the tokens around it. C++ cannot be
// parsed that way in full; in doubt a name is taken as declared, so that nobody is accused.
#ifndef SPLICE_DECLARATORS_H
#define SPLICE_DECLARATORS_H

#include "splice/unit.h"

typedef enum {
    NAME_USED,
    NAME_PROTOTYPED, // a function without a body, or a name in a using-declaration
    NAME_DEFINED,    // a variable, a parameter, a type or a function with a body
    NAME_MEMBER,
} NameRole;

typedef struct {
    NameRole role;
    size_t start, end; // the tokens among which a name that is not merely used is visible
} Declarator;

// `index` is that of a word.
Declarator declarator_at(const Unit *unit, size_t index);
// Where `a::b::name` begins, given the index of `name`.
size_t qualified_start(const Unit *unit, size_t index);
// Whether the token lies in a function like `Grid::step() { ... }`.
bool is_in_method(const Unit *unit, size_t index);

#endif
