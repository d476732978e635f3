// What a result says about when its work came. Private to this folder.
#ifndef GRADES_LATE_NOTE_H
#define GRADES_LATE_NOTE_H

#include "grades/price.h"

void late_note_add(json_t *result, const Pricing *pricing, const Entry *entry);
// "2 days late, 1 late day used: 10% off"
const char *late_note_charge(const Terms *terms, Charge charge);

#endif
