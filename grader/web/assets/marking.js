// The marking view by keyboard, with the form for a comment below the chosen line. The page works
// without it.
export {};

const composer = document.getElementById("composer");
const home = document.createComment("");
const row = document.createElement("tr");
const KEPT = "marking";

/** @param {string} selector */
function field(selector) {
    const found = document.querySelector(selector);
    return found instanceof HTMLInputElement || found instanceof HTMLTextAreaElement ? found : null;
}

const chosenLine = () => field(".code th :checked");

function placeComposer() {
    const line = chosenLine();
    const where = document.getElementById("where");
    const lineRow = line && line.closest("tr");
    if (!composer || !where) return;
    where.textContent = line ? line.value : "the whole hand-in";
    if (lineRow) {
        row.cells[0].append(composer);
        row.remove();
        let last = lineRow;
        while (last.nextElementSibling instanceof HTMLTableRowElement && last.nextElementSibling.matches(".remark, .comment"))
            last = last.nextElementSibling;
        last.after(row);
    } else {
        home.after(composer);
        row.remove();
    }
}

/** @param {HTMLInputElement | HTMLTextAreaElement | null} line */
function choose(line) {
    if (!(line instanceof HTMLInputElement)) return;
    line.checked = true;
    placeComposer();
    line.focus();
}

/** @param {string} key */
function act(key) {
    const target = /^\w$/.test(key) && document.querySelector(`[data-key="${key}"]`);
    const text = field("#comment textarea");
    if (key === "l") choose(chosenLine() || field(".code .hit th input") || field(".code th input"));
    else if (key === "c" && text) text.focus();
    else if (target instanceof HTMLInputElement) target.focus();
    else if (target instanceof HTMLElement) target.click();
    else return false;
    return true;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    const { target, key } = event;
    const isText =
        target instanceof HTMLTextAreaElement ||
        target instanceof HTMLSelectElement ||
        (target instanceof HTMLInputElement && !["radio", "checkbox"].includes(target.type));
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (isText && key === "Enter" && hasModifier && target.form) {
        event.preventDefault();
        target.form.requestSubmit(target.form.querySelector("button"));
    } else if (isText && key === "Escape") {
        (chosenLine() || target).focus();
        target.blur();
    } else if (key === "Escape") {
        choose(field("#composer [name=place]"));
    } else if (!isText && !hasModifier && !event.repeat && act(key)) {
        event.preventDefault();
    }
}

/** @param {MouseEvent} event */
function onClick({ target, detail }) {
    if (!(target instanceof Element) || !detail || target.closest("#composer, details")) return;
    const lineRow = target.closest(".marking .code tr");
    const line = lineRow && lineRow.querySelector("th input");
    const selection = getSelection();
    if (line instanceof HTMLInputElement && (!selection || selection.isCollapsed)) choose(line);
}

/** The fields that the marker has typed in, but for those of the form that is being sent. */
function typedFields(/** @type {EventTarget | null} */ sent) {
    const fields = document.querySelectorAll("#marks input:not([type=hidden]), #comment textarea");
    return [...fields].flatMap((each) =>
        (each instanceof HTMLInputElement || each instanceof HTMLTextAreaElement) &&
        each.form !== sent &&
        each.value !== each.defaultValue
            ? [each]
            : [],
    );
}

let isSending = false;

// Sending one form loads the page again, which must not lose the place or the other form's text.
/** @param {SubmitEvent} event */
function keep({ target, submitter }) {
    const isButtonAlone = submitter instanceof HTMLButtonElement && submitter.name === "deduction";
    const typed = typedFields(isButtonAlone ? null : target);
    const beside = document.querySelector(".beside");
    const leaves = submitter instanceof HTMLButtonElement && submitter.name === "then";
    isSending = !leaves || !typed.length;
    sessionStorage.setItem(
        KEPT,
        JSON.stringify({
            path: location.pathname,
            places: [scrollY, beside ? beside.scrollTop : 0],
            typed: typed.map(({ name, value, defaultValue }) => [name, value, defaultValue]),
        }),
    );
}

function restore() {
    const kept = JSON.parse(sessionStorage.getItem(KEPT) || "null");
    const beside = document.querySelector(".beside");
    sessionStorage.removeItem(KEPT);
    if (!kept || kept.path !== location.pathname) return;
    for (const [name, value, before] of kept.typed) {
        // If another marker has changed it meanwhile, theirs stands.
        const each = field(`[name="${name}"]`);
        if (each && each.defaultValue === before) each.value = value;
    }
    if (document.getElementById("refusal")) return;
    scrollTo(0, kept.places[0]);
    if (beside) beside.scrollTop = kept.places[1];
}

// After a refusal the address is the form's, and the line that was chosen is named in the form.
function recover() {
    const named = field("#composer [name=place]:checked:not([value=''])");
    const line = named && field(`.code [value="${CSS.escape(named.value)}"]`);
    const path = location.pathname.replace(/\/(comments|marks|removals)$/, "");
    if (document.getElementById("refusal")) history.replaceState(null, "", path);
    if (!named || !(line instanceof HTMLInputElement)) return;
    (named.parentElement || named).remove();
    line.checked = true;
}

if (composer) {
    recover();
    composer.before(home);
    row.insertCell().colSpan = 2;
    placeComposer();
    restore();
    for (const keys of document.querySelectorAll(".keys")) keys.removeAttribute("hidden");
    document.addEventListener("change", ({ target }) => {
        if (target instanceof HTMLInputElement && target.name === "place") choose(target);
    });
    document.addEventListener("keydown", onKey);
    document.addEventListener("click", onClick);
    document.addEventListener("submit", keep);
    addEventListener("beforeunload", (event) => {
        if (!isSending && typedFields(null).length) event.preventDefault();
    });
}
