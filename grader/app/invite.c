#include "app/invite.h"

#include "app/class/enrolment.h"
#include "app/class/graded.h"
#include "app/class/naming.h"
#include "app/serve/enrol.h"
#include "app/site/access.h"
#include "base/text.h"
#include "store/serving.h"

typedef VEC(Person) People;

static bool read_staff(People *out, Arena *arena, const InviteOptions *options, bool revokes,
                       Error *error) {
    Person person = {string_equal(options->role, person_role_name(AS_INSTRUCTOR)) ? AS_INSTRUCTOR
                                                                                  : AS_ASSISTANT,
                     options->staff, ""};
    if (options->all || options->students.count || !options->staff[0])
        return fail_input(error, "--staff takes a name, and no students go with it");
    if (!revokes && !string_equal(options->role, person_role_name(person.role)))
        return fail_input(error, "give --role instructor or --role assistant");
    *VEC_ADD(arena, out) = person;
    return true;
}

// A student who has left the roster can still be revoked.
static bool read_people(People *out, Action *action, const InviteOptions *options, bool revokes,
                        Error *error) {
    Strings known = {0}, named;
    if (!action_open_course(action, OWN_COURSE, error) || !action_open_store(action, error))
        return false;
    if (options->staff)
        return read_staff(out, action->arena, options, revokes, error);
    if (options->role || options->all == (options->students.count > 0))
        return fail_input(error, "name students, or give --all, or --staff NAME with --role ROLE");
    if (!enrolment_list_ids(&known, action, false, error) ||
        !naming_find_ids(&named, action, &options->students, error))
        return false;
    if (!known.count)
        return fail_input(error, "the course has no class yet; give --roster FILE, or start "
                                 "`pargrade serve --roster FILE` first");
    VEC_EACH (id, options->all ? &known : &named) {
        if (!options->all && !revokes && !strings_contain(&known, *id))
            return fail_unknown_student(error, *id, &known);
        *VEC_ADD(action->arena, out) = (Person){AS_STUDENT, *id, ""};
    }
    return true;
}

static bool enrol(Caller *caller, const char *roster, Error *error) {
    SCOPED(course_files_dispose) CourseFiles loaded = {0};
    Enrolled enrolled;
    return !roster || (course_files_load(&loaded, caller->course, NULL, error) &&
                       serve_enrol(&enrolled, caller, &loaded, NULL, roster, error));
}

bool app_invite(Invitations *out, Caller *caller, const InviteOptions *options, Error *error) {
    ACTION(action, caller);
    People people = {0};
    const char *url;
    *out = (Invitations){0};
    if (!enrol(caller, options->roster, error) ||
        !read_people(&people, &action, options, false, error) ||
        !serving_get(&url, action.arena, &action.store, SERVING_URL, error) ||
        !store_begin(&action.store, error))
        return false;
    url = url ? url : USUAL_URL;
    if (!serving_set(&action.store, SERVING_URL, url, error))
        return false;
    VEC_EACH (person, &people) {
        Invitation *invitation = VEC_ADD(action.arena, out);
        invitation->id = person->id;
        if (!access_make_link(&invitation->link, action.arena, &action.store, url, person, error) ||
            !access_make_token(&invitation->token, action.arena, &action.store, TOKEN_FOR_API,
                               person, error))
            return false;
    }
    return store_commit(&action.store, error);
}

bool app_revoke(int64_t *count, Caller *caller, const InviteOptions *options, Error *error) {
    ACTION(action, caller);
    People people = {0};
    *count = 0;
    if (!read_people(&people, &action, options, true, error) || !store_begin(&action.store, error))
        return false;
    VEC_EACH (person, &people) {
        int64_t own;
        if (!tokens_revoke(&own, &action.store, person, error))
            return false;
        *count += own;
    }
    return store_commit(&action.store, error);
}
