#include "store/names.h"

#include "store/query.h"

#define HAS_DECISIONS(student)                                                                     \
    "EXISTS (SELECT 1 FROM decisions WHERE task = ?1 AND student = " student                       \
    " UNION ALL SELECT 1 FROM picks WHERE task = ?1 AND student = " student ")"

bool names_former_students(FormerStudents *out, Arena *arena, Store *store, const char *task,
                           Error *error) {
    static const char sql[] = "SELECT id, name, location, folder, " HAS_DECISIONS(
        "id") " AS decided FROM students "
              "WHERE id NOT IN (SELECT id FROM students WHERE task = ?1 AND position IS NOT NULL) "
              "ORDER BY decided, task = ?1";
    Query query = query_start(store, sql);
    query_text(&query, task);
    *out = (FormerStudents){0};
    while (query_next(&query))
        *VEC_ADD(arena, out) =
            (FormerStudent){query_get_text(&query, arena, 0), query_get_text(&query, arena, 1),
                            query_get_text(&query, arena, 2), query_get_text(&query, arena, 3),
                            query_get_integer(&query, 4)};
    return query_finish(&query, error);
}

bool names_side_by_side(bool *out, Store *store, const char *one, const char *other, Error *error) {
    Query query = query_start(
        store, "SELECT 1 FROM fetches WHERE task IN (SELECT name FROM tasks) AND student IN (?, ?) "
               "AND pass IS NOT NULL GROUP BY pass HAVING count(DISTINCT student) = 2 LIMIT 1");
    query_text(&query, one);
    query_text(&query, other);
    *out = query_next(&query);
    return query_finish(&query, error);
}

bool names_earlier_tasks(EarlierNames *out, Arena *arena, Store *store, const char *task,
                         Error *error) {
    Query query = query_start(
        store, "SELECT task, max(number) AS last FROM passes GROUP BY task "
               "HAVING last < (SELECT min(number) FROM passes WHERE task = ?) ORDER BY last DESC");
    query_text(&query, task);
    *out = (EarlierNames){0};
    while (query_next(&query))
        *VEC_ADD(arena, out) =
            (EarlierName){query_get_text(&query, arena, 0), query_get_integer(&query, 1)};
    return query_finish(&query, error);
}

bool names_find_history(bool *has_fetches, bool *has_decisions, Store *store, const char *task,
                        const char *student, Error *error) {
    Query query = query_about_student(
        store,
        "SELECT EXISTS (SELECT 1 FROM fetches WHERE task = ?1 AND student = ?2), " HAS_DECISIONS(
            "?2"),
        task, student);
    bool found = query_next(&query);
    *has_fetches = found && query_get_integer(&query, 0);
    *has_decisions = found && query_get_integer(&query, 1);
    return query_finish(&query, error);
}

bool names_known(Strings *out, Arena *arena, Store *store, NameOf what, Error *error) {
    Query query = query_start(
        store,
        what == NAME_OF_TASK
            ? "SELECT task FROM passes UNION SELECT task FROM decisions"
            : "SELECT id FROM students UNION SELECT student FROM decisions WHERE student != ''");
    *out = (Strings){0};
    while (query_next(&query))
        *VEC_ADD(arena, out) = query_get_text(&query, arena, 0);
    return query_finish(&query, error);
}

bool names_common_task(const char **out, Arena *arena, Store *store, const char *one,
                       const char *other, Error *error) {
    Query query = query_start(store, "SELECT task FROM students WHERE id IN (?, ?) AND position IS "
                                     "NOT NULL GROUP BY task HAVING count(*) = 2");
    query_text(&query, one);
    query_text(&query, other);
    *out = query_next(&query) ? query_get_text(&query, arena, 0) : NULL;
    return query_finish(&query, error);
}

// In all that follow, ?1 is the old name and ?2 the new.
#define MOVE(table, column) "UPDATE " table " SET " column " = ?2 WHERE " column " = ?1"
#define IN_FOLDER(folder, text)                                                                    \
    "replace(" text ", '\"" folder "/' || ?1 || '/', '\"" folder "/' || ?2 || '/')"
#define TASK_FILE "'$.\"scaffolds/' || ?1 || '/task.yaml\"'"

static const char *const task_moves[] = {
    "UPDATE results SET fetch = 0 WHERE task IN (?1, ?2) AND EXISTS (SELECT 1 FROM fetches WHERE "
    "task = ?1) AND EXISTS (SELECT 1 FROM fetches WHERE task = ?2)",
    // The class is that of the newer pass.
    "UPDATE students SET position = NULL WHERE task IN (?1, ?2) AND task != (SELECT task FROM "
    "passes WHERE task IN (?1, ?2) ORDER BY number DESC LIMIT 1)",
    "DELETE FROM students WHERE task = ?1 AND position IS NULL AND id IN (SELECT id FROM students "
    "WHERE task = ?2)",
    "UPDATE OR REPLACE students SET task = ?2 WHERE task = ?1",
    // Students have seen the inputs that the older seed gives.
    "UPDATE OR REPLACE tasks SET name = ?2 WHERE name = ?1",
    "UPDATE OR IGNORE downloads SET task = ?2 WHERE task = ?1",
    "DELETE FROM downloads WHERE task = ?1 AND task != ?2",
    "UPDATE platform_columns SET task = ?2 WHERE task = ?1",
    "UPDATE OR REPLACE watches SET task = ?2 WHERE task = ?1",
    // The course.yaml of an old pass still names the old task, so that keeps its task.yaml.
    "UPDATE passes SET files = json_insert(" IN_FOLDER(
        "scaffolds",
        IN_FOLDER("testcases",
                  IN_FOLDER("reference", "files"))) ", " TASK_FILE
                                                    ", json_extract(files, " TASK_FILE
                                                    ")) WHERE task = ?1 AND json_valid(files)",
    "UPDATE results SET result = json_set(result, '$.task', ?2), summary = json_set(summary, "
    "'$.task', ?2) WHERE task = ?1 AND json_valid(result)",
    MOVE("posts", "task"), MOVE("passes", "task"), MOVE("fetches", "task"), MOVE("picks", "task"),
    MOVE("results", "task"), MOVE("releases", "task"), MOVE("decisions", "task"),
    MOVE("submissions", "task"), NULL};

static const char *const student_moves[] = {
    "UPDATE results SET fetch = 0 WHERE student IN (?1, ?2) AND task IN (SELECT task FROM students "
    "WHERE id IN (?1, ?2) GROUP BY task HAVING count(*) = 2)",
    "DELETE FROM students WHERE id = ?1 AND position IS NULL AND task IN (SELECT task FROM "
    "students WHERE id = ?2)",
    "UPDATE OR REPLACE students SET id = ?2 WHERE id = ?1",
    "UPDATE OR IGNORE platform_accounts SET id = ?2 WHERE id = ?1",
    MOVE("fetches", "student"),
    MOVE("posts", "student"),
    MOVE("picks", "student"),
    MOVE("results", "student"),
    MOVE("releases", "student"),
    MOVE("decisions", "student"),
    MOVE("submissions", "student"),
    MOVE("duty_parts", "name") " AND kind = 'student'",
    MOVE("tokens", "person") " AND role = 'student'",
    NULL};

bool names_move(Store *store, NameOf what, const char *old, const char *new, Error *error) {
    if (!store_begin(store, error))
        return false;
    for (const char *const *sql = what == NAME_OF_TASK ? task_moves : student_moves; *sql; sql++) {
        Query query = query_start(store, *sql);
        query_text(&query, old);
        query_text(&query, new);
        if (!query_finish(&query, error))
            return false;
    }
    return store_commit(store, error);
}
