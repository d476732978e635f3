// What a grade says about when its work came. Private to this folder.
#ifndef GRADES_LATE_NOTE_H
#define GRADES_LATE_NOTE_H

#include "grades/price.h"
#include "model/grade.h"

void late_note_add(Grade *grade, const Pricing *pricing, const Attempt *attempt);
// Why nobody knows when the work came.
const char *late_note_doubt(const Terms *terms, const Dating *dating);
// "2 days late, 1 late day used: 10% off"
const char *late_note_charge(const Terms *terms, Charge charge);

#endif
