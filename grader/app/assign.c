#include "app/assign.h"

#include "app/class/deciding.h"
#include "app/class/enrolment.h"
#include "app/class/naming.h"
#include "base/text.h"
#include "store/duties.h"

static bool read_assistants(Assistants *out, Action *action, Error *error) {
    return action_open_course(action, OWN_COURSE, error) && action_open_store(action, error) &&
           duties_list(&out->duties, action->arena, &action->store, error) &&
           duties_known_sections(&out->sections, action->arena, &action->store, error);
}

bool app_list_assistants(Assistants *out, Caller *caller, Error *error) {
    ACTION(action, caller);
    return read_assistants(out, &action, error);
}

static bool check_assistant(Arena *arena, const Duties *known, const char *name, Error *error) {
    VEC_EACH (duty, known)
        if (string_equal(duty->assistant, name))
            return true;
    return fail_not_found(error,
                          "there is no assistant \"%s\"; invite them first, with `pargrade invite "
                          "--staff NAME --role assistant`",
                          text_shown(arena, name));
}

static bool check_sections(Arena *arena, const Strings *known, const Strings *given, Error *error) {
    SCOPED(buf_dispose) Buf list = {0};
    strings_join(&list, known, ", ");
    VEC_EACH (section, given)
        if (!strings_contain(known, *section))
            return fail_not_found(error, "no roster has \"%s\" in its column \"section\"%s%s",
                                  text_shown(arena, *section), list.size ? "; there are " : "",
                                  text_shown(arena, buf_text(&list)));
    return true;
}

static bool check_students(Action *action, Strings *given, Error *error) {
    Strings known = {0};
    if (!enrolment_list_ids(&known, action, false, error) ||
        !naming_find_ids(given, action, given, error))
        return false;
    VEC_EACH (id, given)
        if (!strings_contain(&known, *id))
            return fail_unknown_student(error, *id, &known);
    return true;
}

bool app_assign(Duty *duty, Caller *caller, Error *error) {
    ACTION(action, caller);
    Assistants known;
    duty->user = action_actor(&action);
    if (duty->everyone && (duty->sections.count || duty->students.count))
        return fail_input(error, "give everyone, or else sections and students, but not both");
    return read_assistants(&known, &action, error) &&
           check_assistant(action.arena, &known.duties, duty->assistant, error) &&
           check_sections(action.arena, &known.sections, &duty->sections, error) &&
           check_students(&action, &duty->students, error) &&
           deciding_check_reason(duty->reason, error) && duties_add(duty, &action.store, error);
}

const char *duty_text(Arena *arena, const Duty *duty) {
    Buf text = {0};
    VEC_EACH (section, &duty->sections)
        buf_format(&text, "%ssection %s", text.size ? ", " : "", *section);
    VEC_EACH (student, &duty->students)
        buf_format(&text, "%s%s", text.size ? ", " : "", *student);
    return text.size ? buf_finish(&text, arena) : duty->everyone ? "everyone" : "nobody";
}
