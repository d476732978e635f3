#include "store/query.h"

// "pgrd", which tells our database from another program's.
#define APPLICATION_ID 1885827684
#define TEXT_OF(number) #number
#define MARK_AS(id) "PRAGMA application_id = " TEXT_OF(id) ";"

// Step N takes a database from version N to N + 1. A released step never changes: add another.
// docs/state.md describes the tables.
static const char *const steps[] = {
    MARK_AS(APPLICATION_ID) //
    "CREATE TABLE evidence ("
    "  key TEXT PRIMARY KEY, time INTEGER NOT NULL, facts TEXT NOT NULL, data BLOB NOT NULL);"
    "CREATE TABLE tasks (name TEXT PRIMARY KEY, seed TEXT NOT NULL);"
    "CREATE TABLE passes ("
    "  number INTEGER PRIMARY KEY, task TEXT NOT NULL,"
    "  time INTEGER NOT NULL, user TEXT NOT NULL, version TEXT NOT NULL,"
    "  roster TEXT NOT NULL, course TEXT NOT NULL);"
    "CREATE TABLE students ("
    "  task TEXT NOT NULL, id TEXT NOT NULL, position INTEGER,"
    "  name TEXT NOT NULL, location TEXT NOT NULL, folder TEXT NOT NULL,"
    "  PRIMARY KEY (task, id));"
    "CREATE TABLE fetches ("
    "  number INTEGER PRIMARY KEY,"
    "  task TEXT NOT NULL, student TEXT NOT NULL, location TEXT NOT NULL,"
    "  time INTEGER NOT NULL, ended INTEGER NOT NULL, outcome TEXT NOT NULL,"
    "  message TEXT, snapshot TEXT, commit_id TEXT, commit_time INTEGER);"
    "CREATE INDEX fetches_by_student ON fetches (task, student, number);"
    "CREATE TABLE picks ("
    "  number INTEGER PRIMARY KEY, task TEXT NOT NULL, student TEXT NOT NULL,"
    "  time INTEGER NOT NULL, user TEXT NOT NULL, path TEXT);"
    "CREATE INDEX picks_by_student ON picks (task, student, number);"
    "CREATE TABLE results ("
    "  number INTEGER PRIMARY KEY, task TEXT NOT NULL, student TEXT NOT NULL,"
    "  first_pass INTEGER NOT NULL, last_pass INTEGER NOT NULL, pick INTEGER,"
    "  result TEXT NOT NULL);"
    "CREATE INDEX results_by_student ON results (task, student, number);",

    "ALTER TABLE students ADD COLUMN team TEXT;"
    "CREATE INDEX students_by_team ON students (task, team);"
    "CREATE TABLE downloads (task TEXT PRIMARY KEY, path TEXT, worksheet TEXT);"
    "ALTER TABLE passes ADD COLUMN policy TEXT;"
    "ALTER TABLE passes ADD COLUMN files TEXT;"
    "CREATE INDEX passes_by_task ON passes (task, number);"
    "ALTER TABLE fetches ADD COLUMN last_time INTEGER;"
    "ALTER TABLE fetches ADD COLUMN handed_in INTEGER;"
    "ALTER TABLE fetches ADD COLUMN marked TEXT;"
    "ALTER TABLE fetches ADD COLUMN pass INTEGER;"
    "ALTER TABLE results ADD COLUMN time INTEGER;"
    "ALTER TABLE results ADD COLUMN fetch INTEGER;"
    "CREATE TABLE watches (task TEXT PRIMARY KEY, finished INTEGER NOT NULL);"
    "CREATE TABLE releases ("
    "  number INTEGER PRIMARY KEY, task TEXT NOT NULL, student TEXT,"
    "  time INTEGER NOT NULL, user TEXT NOT NULL, released INTEGER NOT NULL);"
    "CREATE TABLE decisions ("
    "  number INTEGER PRIMARY KEY, task TEXT NOT NULL, student TEXT NOT NULL,"
    "  time INTEGER NOT NULL, user TEXT NOT NULL, reason TEXT NOT NULL, kind TEXT NOT NULL,"
    "  item TEXT, points REAL, date INTEGER, snapshot TEXT, fixed TEXT, undoes INTEGER,"
    "  team TEXT COLLATE NOCASE);"
    "CREATE INDEX decisions_by_undoing ON decisions (undoes);"
    "CREATE INDEX decisions_by_team ON decisions (task, team);"
    "CREATE INDEX decisions_by_student ON decisions (task, student, number);",

    "ALTER TABLE fetches ADD COLUMN previous_look INTEGER;",

    // Format 1 kept no time with a result; it should stand after the fetches of its pass.
    "UPDATE results SET time = (SELECT max(passes.time, coalesce(("
    "  SELECT max(time) FROM fetches WHERE task = results.task AND student = results.student"
    "  AND time < coalesce((SELECT min(time) FROM passes AS later"
    "    WHERE task = passes.task AND later.number > passes.number), 1e18)), 0))"
    "  FROM passes WHERE number = first_pass) WHERE time IS NULL;"
    "UPDATE results SET result = result_in_format_4(result) WHERE NOT instr(result, '\"entries\":')"
    "  OR instr(result, '\"skipped\"') OR instr(result, '\"stale: ');"
    "ALTER TABLE results ADD COLUMN summary TEXT;"
    "ALTER TABLE fetches ADD COLUMN branches TEXT;"
    "ALTER TABLE fetches ADD COLUMN branch TEXT;"
    "ALTER TABLE fetches ADD COLUMN edits TEXT;"
    "ALTER TABLE fetches ADD COLUMN doubt TEXT;"
    "ALTER TABLE releases ADD COLUMN fetch INTEGER;"
    "UPDATE releases SET fetch = (SELECT max(number) FROM fetches WHERE time <= releases.time);"
    "ALTER TABLE decisions ADD COLUMN account TEXT;"
    "ALTER TABLE decisions ADD COLUMN batch INTEGER;"
    "ALTER TABLE decisions ADD COLUMN basis REAL;"
    "UPDATE decisions SET basis = (SELECT CASE WHEN json_valid(result) THEN json_extract(result, "
    "'$.earned') END"
    "  FROM results WHERE task = decisions.task AND student = decisions.student"
    "  AND time <= decisions.time ORDER BY number DESC LIMIT 1) WHERE kind = 'adjustment';"
    "ALTER TABLE decisions ADD COLUMN place TEXT;"
    "ALTER TABLE decisions ADD COLUMN quote TEXT;"
    "ALTER TABLE decisions ADD COLUMN work TEXT;"
    "CREATE TABLE posts ("
    "  number INTEGER PRIMARY KEY, task TEXT NOT NULL, student TEXT NOT NULL, request INTEGER,"
    "  about TEXT, time INTEGER NOT NULL, kind INTEGER NOT NULL, author TEXT, text TEXT);"
    "CREATE INDEX posts_unfinished ON posts (number) WHERE text IS NULL;"
    "CREATE TABLE submissions ("
    "  number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, task TEXT NOT NULL,"
    "  student TEXT NOT NULL, team TEXT, key TEXT, received INTEGER NOT NULL,"
    "  trial INTEGER NOT NULL, arguments TEXT, input TEXT, ranks INTEGER,"
    "  snapshot TEXT, refusal TEXT, state INTEGER NOT NULL DEFAULT 0,"
    "  has_visible INTEGER NOT NULL DEFAULT 0, version INTEGER NOT NULL DEFAULT 0,"
    "  gpu_seconds REAL NOT NULL DEFAULT 0, result TEXT,"
    "  pushed INTEGER NOT NULL DEFAULT 0, commit_id TEXT, folder TEXT);"
    "CREATE INDEX submissions_by_student ON submissions (student, task);"
    "CREATE INDEX submissions_by_team ON submissions (team, task);"
    "CREATE INDEX submissions_unfinished ON submissions (number) WHERE state < 2;"
    "CREATE TABLE sent_files (submission INTEGER NOT NULL, name TEXT NOT NULL, content BLOB);"
    "CREATE INDEX sent_files_by_submission ON sent_files (submission);"
    "CREATE TABLE tokens ("
    "  hash TEXT PRIMARY KEY, use TEXT NOT NULL, role TEXT NOT NULL, person TEXT NOT NULL,"
    "  time INTEGER NOT NULL, expires INTEGER NOT NULL);"
    "CREATE INDEX tokens_of_person ON tokens (person);"
    "CREATE TABLE platform_accounts ("
    "  user TEXT PRIMARY KEY, role INTEGER NOT NULL, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL,"
    "  email TEXT NOT NULL, listed INTEGER NOT NULL, sections TEXT NOT NULL);"
    "CREATE TABLE platform_columns (path TEXT PRIMARY KEY, url TEXT NOT NULL, task TEXT NOT NULL);"
    "CREATE TABLE platform_outbox ("
    "  path TEXT NOT NULL, user TEXT NOT NULL, state INTEGER NOT NULL, score REAL NOT NULL,"
    "  maximum REAL NOT NULL, time INTEGER NOT NULL, failures INTEGER NOT NULL,"
    "  next_try INTEGER NOT NULL, trouble TEXT, PRIMARY KEY (path, user));"
    "ALTER TABLE students ADD COLUMN section TEXT COLLATE NOCASE;"
    "ALTER TABLE students ADD COLUMN logins TEXT;"
    "CREATE TABLE duties ("
    "  number INTEGER PRIMARY KEY, assistant TEXT NOT NULL, time INTEGER NOT NULL,"
    "  user TEXT NOT NULL, reason TEXT NOT NULL, everyone INTEGER NOT NULL);"
    "CREATE TABLE duty_parts (duty INTEGER NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL);"
    "CREATE INDEX duty_parts_by_name ON duty_parts (duty, kind, name);"
    "ALTER TABLE passes ADD COLUMN reason TEXT;"
    "ALTER TABLE picks ADD COLUMN reason TEXT;"
    "ALTER TABLE releases ADD COLUMN reason TEXT;"
    "CREATE TABLE comparisons (key TEXT PRIMARY KEY, facts TEXT NOT NULL, data BLOB NOT NULL);"
    "CREATE TABLE outages (began INTEGER NOT NULL, ended INTEGER NOT NULL);"
    "CREATE TABLE serving (name TEXT PRIMARY KEY, value TEXT);",
};

// After any step. Earlier results are read too seldom to need a summary.
static const char SUMMARIZE[] = "UPDATE results SET summary = summary_of(result) WHERE number IN "
                                "(SELECT max(number) FROM results GROUP BY task, student)";

static bool read_version(int64_t *out, Store *store, Error *error) {
    Query query = query_start(store, "SELECT user_version, application_id, "
                                     "(SELECT count(*) FROM sqlite_master) "
                                     "FROM pragma_user_version, pragma_application_id");
    bool found = query_next(&query);
    *out = found ? query_get_integer(&query, 0) : 0;
    bool foreign =
        found && query_get_integer(&query, 1) != APPLICATION_ID && query_get_integer(&query, 2);
    if (!query_finish(&query, error))
        return false;
    store->damaged = foreign;
    if (foreign)
        return fail(error, "%s/state.db is not a pargrade database" WAY_OUT_OF_DAMAGE,
                    store->folder);
    return (*out >= 0 && *out <= (int64_t)COUNT_OF(steps)) ||
           fail_input(error,
                      "%s/state.db was written by a newer pargrade (format %d; this one "
                      "reads up to %zu); upgrade pargrade to open it",
                      store->folder, (int)*out, COUNT_OF(steps));
}

bool schema_bring_up_to_date(Store *store, Error *error) {
    int64_t version;
    if (!read_version(&version, store, error))
        return false;
    if (version == (int64_t)COUNT_OF(steps))
        return true;
    // Read again under the lock: another process may have been quicker.
    if (!store_begin(store, error) || !read_version(&version, store, error))
        return false;
    migration_add_functions(store);
    for (; version < (int64_t)COUNT_OF(steps); version++)
        if (!query_run_script(store, steps[version], error))
            return false;
    SCOPED(string_dispose) char *mark = xformat("PRAGMA user_version = %zu", COUNT_OF(steps));
    return query_run_script(store, SUMMARIZE, error) && query_run_script(store, mark, error) &&
           store_commit(store, error);
}
