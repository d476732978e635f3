// The files that the compiler will see, each at its place.
#ifndef SPLICE_LAYOUT_H
#define SPLICE_LAYOUT_H

#include "splice/find.h"
#include "splice/frame.h"
#include "splice/outline.h"

typedef struct SourcePart SourcePart;
typedef VEC(SourcePart *) SourceParts;

// One file of the tree.
struct SourcePart {
    const char *place;
    StudentFile origin;           // of a student's file
    const TaskFile *supplied;     // of the task's
    const SourcePart *stands_for; // a supplied or submit file, if this one only includes that
    const SubmitFile *submit;
    bool is_code;     // C, C++ or CUDA, or included by such: `source` and `outline` are set
    bool is_changed;  // `source` goes into the tree, and not the file as it was saved
    bool may_be_unit; // was asked for by name or pattern
    bool is_included;
    Excerpt source;
    Outline outline;
    Frame frame;
    Outline head_outline, foot_outline;
    const char *before, *after; // directives to plant around the answer, or NULL
    Excerpt lifted;             // lines of the answer that go into the head
    int lifted_after;           // this line of it
    Excerpt before_lifting;     // all of the answer, if `lifted` has a name
    Strings names;              // by which the compiler may come to know it
    SourceParts includes;
};

typedef struct {
    HandInFiles *hand_in;
    FoundAnswers found;
    SourceParts parts;
    Includes scaffold_includes; // of heads, feet and supplied files
    Strings search_folders;     // for includes: the build folder, and those of -I flags
    size_t text_size, directives, namesakes, computed_includes; // each has a limit
} Layout;

SourcePart *layout_part_at(const Layout *layout, const char *place);
// NULL if the place is taken, or lies under or above a file.
SourcePart *layout_add(Layout *layout, const char *place);
// A file that only includes `original`; a second copy would defeat #pragma once.
SourcePart *layout_add_stand_in(Layout *layout, const char *place, const SourcePart *original,
                                bool may_be_unused);
// Adds a file of the student's if it may be there, and else gives NULL.
bool layout_add_student(SourcePart **out, Layout *layout, StudentFile file, const char *place,
                        Error *error);
// Reads the text of a submit file, and refuses one that is binary.
bool layout_read_answer(Layout *layout, SourcePart *part, Error *error);
// Reads a part, which then goes into the tree as clean text.
bool layout_read_text(Layout *layout, SourcePart *part, Error *error);
// Reads a part that turned out to be source text.
bool layout_read_code(Layout *layout, SourcePart *part, Error *error);
// The supplied part whose last step is that of `path`, or NULL.
SourcePart *layout_supplied_named(const Layout *layout, const char *path);
bool part_is_students(const SourcePart *part);

#endif
