#include "roster/identity.h"

#include "base/map.h"
#include "base/text.h"

#include <ctype.h>
#include <glib.h>

enum { FIRST_ACCENTED = 0xC0, AFTER_CYRILLIC = 0x530, MOST_WORDS = 12 };

// In the scripts that come after Cyrillic, a character without its marks is another one.
static gunichar without_accents(gunichar code) {
    gunichar base = code;
    g_unichar_fully_decompose(code, false, &base, 1);
    return base < AFTER_CYRILLIC ? base : code;
}

// 0 for what is no Latin letter or digit. Unicode does not take these apart as it does é.
static char plain_letter(gunichar code) {
    static const char odd[] = "æðøþßđħĳĸŀłŉŋœŧ", plain[] = "adotsdhikllnnot";
    if (code < 0x80)
        return (char)(g_ascii_isalnum(code) ? code : 0);
    const char *found = g_utf8_strchr(odd, -1, code);
    return (char)(found ? plain[g_utf8_pointer_to_offset(odd, found)] : 0);
}

// ü may be written ue, and ß ss.
static bool only_spells_out(const Buf *before, char letter) {
    const char *last = before->size ? before->data + before->size - 1 : " ";
    return (letter == 'e' && strchr("aou", *last)) || (letter == 's' && *last == 's');
}

static void add_folded(Buf *folded, gunichar code, bool loosely) {
    char letter = plain_letter(code);
    bool is_mark = (code >= 0x300 && code < 0x370) || (code >= 0x2000 && code < 0x2070);
    if (letter && !(loosely && only_spells_out(folded, letter)))
        buf_add_char(folded, letter);
    else if (!letter && code >= FIRST_ACCENTED && !is_mark)
        utf8_add(folded, code);
}

static const char *fold(Arena *arena, const char *name, bool loosely) {
    Buf folded = {0};
    for (size_t size; *name; name += size ? size : 1) {
        uint32_t code = 0;
        size = utf8_decode(&code, bytes_of(name));
        add_folded(&folded, letter_folded(without_accents(code)), loosely);
    }
    return buf_finish(&folded, arena);
}

const char *name_folded(Arena *arena, const char *name) {
    return fold(arena, name, true);
}

const char *name_letters(Arena *arena, const char *name) {
    return fold(arena, name, false);
}

bool name_resembles(const char *name, const char *text) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings words = {0};
    strings_split(&arena, &words, name, " ,-_");
    text = name_folded(&arena, text);
    VEC_EACH (word, &words) {
        const char *folded = name_folded(&arena, *word);
        if (strlen(folded) >= 3 && strstr(text, folded))
            return true;
    }
    return false;
}

const char *participant_number(const char *identifier) {
    if (!string_starts_with(identifier, "Participant") &&
        !string_starts_with(identifier, "Teilnehmer"))
        return NULL;
    const char *number = identifier + strcspn(identifier, "0123456789@");
    return number[0] && !number[strspn(number, "0123456789")] ? number : NULL;
}

static const char *comparable_key(Arena *arena, const char *key) {
    const char *number = participant_number(key);
    char *lower = number ? arena_format(arena, "participant %s", number) : arena_strdup(arena, key);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

#define TWICE SIZE_MAX

// Positions count from 1.
static void index_put(Map *index, const char *key, size_t position) {
    size_t earlier = map_get(index, key);
    if (key[0])
        map_put(index, key, earlier && earlier != position + 1 ? TWICE : position + 1);
}

static Identified look_up(Arena *arena, const Roster *roster, const Map *index,
                          const Strings *texts, const char *(*tidy)(Arena *, const char *)) {
    Identified out = {arena_alloc(arena, (texts->count + 1) * sizeof(Student *)), 0};
    for (size_t i = 0; i < texts->count; i++) {
        SCOPED(arena_dispose) Arena scratch = {0};
        size_t position = map_get(index, tidy(&scratch, texts->items[i]));
        bool found = position && position != TWICE;
        out.students[i] = found ? &roster->students.items[position - 1] : NULL;
        out.found += found;
    }
    return out;
}

static size_t key_count(const Roster *roster) {
    return roster->students.count ? roster->students.items[0].keys.count : 0;
}

Identified identify_by_key(Arena *arena, const Roster *roster, const Strings *texts) {
    Identified best = look_up(arena, roster, &(Map){0}, texts, comparable_key);
    for (size_t key = 0; key < key_count(roster); key++) {
        SCOPED(map_dispose) Map index = {0};
        SCOPED(arena_dispose) Arena scratch = {0};
        for (size_t i = 0; i < roster->students.count; i++)
            index_put(&index, comparable_key(&scratch, roster->students.items[i].keys.items[key]),
                      i);
        Identified trial = look_up(arena, roster, &index, texts, comparable_key);
        best = trial.found > best.found ? trial : best;
    }
    return best;
}

static void index_name(Map *index, const char *name, size_t position) {
    SCOPED(arena_dispose) Arena arena = {0};
    size_t words = 0;
    for (const char *cut = name; cut && words++ < MOST_WORDS; cut = strpbrk(cut + !!*cut, " ,")) {
        const char *turned = arena_format(&arena, "%s %.*s", cut, (int)(cut - name), name);
        index_put(index, name_folded(&arena, turned), position);
    }
}

static Identified without_rivals(Arena *arena, const Roster *roster, const Strings *names,
                                 Identified out) {
    size_t *claims = arena_alloc(arena, (roster->students.count + 1) * sizeof *claims);
    for (size_t i = 0; i < names->count; i++)
        if (out.students[i])
            claims[out.students[i] - roster->students.items]++;
    for (size_t i = 0; i < names->count; i++) {
        if (out.students[i] && claims[out.students[i] - roster->students.items] > 1) {
            out.students[i] = NULL;
            out.found--;
        }
    }
    return out;
}

Identified identify_by_name(Arena *arena, const Roster *roster, const Strings *names) {
    SCOPED(map_dispose) Map index = {0};
    for (size_t i = 0; i < roster->students.count; i++)
        index_name(&index, roster->students.items[i].name, i);
    return without_rivals(arena, roster, names, look_up(arena, roster, &index, names, name_folded));
}

// Moodle writes a space for each "_".
static const char *as_written(Arena *arena, const char *name) {
    return g_strdelimit(arena_strdup(arena, name), "_", ' ');
}

static const char *spelled_out(Arena *arena, const char *name) {
    SCOPED(buf_dispose) Buf text = {0};
    for (size_t size; *name; name += size ? size : 1) {
        uint32_t code = 0;
        size = utf8_decode(&code, bytes_of(name));
        utf8_add(&text, code);
        if (g_utf8_strchr("äöüÄÖÜß", -1, code))
            buf_add_char(&text, code == U'ß' ? 's' : 'e');
    }
    return name_letters(arena, buf_text(&text));
}

Identified identify_by_team_name(Arena *arena, const Roster *teams, const Strings *names) {
    const char *(*const forms[])(Arena *, const char *) = {as_written, name_letters, spelled_out};
    Identified out = look_up(arena, teams, &(Map){0}, names, as_written);
    // From 1, the form in which each team's name was met.
    size_t *met = arena_alloc(arena, (teams->students.count + 1) * sizeof *met);
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        SCOPED(map_dispose) Map index = {0};
        for (size_t i = 0; i < teams->students.count; i++)
            index_put(&index, forms[form](arena, teams->students.items[i].name), i);
        Identified trial = look_up(arena, teams, &index, names, forms[form]);
        for (size_t i = 0; i < names->count; i++) {
            size_t *when =
                trial.students[i] ? &met[trial.students[i] - teams->students.items] : NULL;
            if (out.students[i] || !when || (*when && *when <= form))
                continue;
            *when = form + 1;
            out.students[i] = trial.students[i];
            out.found++;
        }
    }
    return without_rivals(arena, teams, names, out);
}

Identified identify_students(Arena *arena, const Roster *roster, const Roster *other) {
    Strings names = {0};
    Identified best = {0};
    for (size_t key = 0; key < key_count(other); key++) {
        Strings texts = {0};
        VEC_EACH (student, &other->students)
            *VEC_ADD(arena, &texts) = student->keys.items[key];
        Identified trial = identify_by_key(arena, roster, &texts);
        best = trial.found > best.found ? trial : best;
    }
    VEC_EACH (student, &other->students)
        *VEC_ADD(arena, &names) = student->name;
    return best.found ? best : identify_by_name(arena, roster, &names);
}

const char *student_logins(Arena *arena, const Student *student) {
    Buf logins = {0};
    VEC_EACH (key, &student->keys)
        if (**key && !string_equal(*key, student->id))
            buf_format(&logins, "%s\n", *key);
    return buf_finish(&logins, arena);
}
