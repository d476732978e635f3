// Sends the editor's text without leaving the page. Chosen files go the form's own way.
import { Editor } from "./editor.js";
import { begin, pageOf, refusalIn, say } from "./live.js";
import { markLines } from "./marks.js";

const NO_ANSWER =
    "No answer came from the server, so this may not have arrived. Your text is still here. " +
    "Send it again: it cannot be taken twice.";

const form = /** @type {HTMLFormElement} */ (document.getElementById("desk"));
const chooser = form.querySelector("#files");
const editors = [...form.querySelectorAll(".source > textarea")].map(
    (area) =>
        new Editor(/** @type {HTMLTextAreaElement} */ (area), form.dataset.task || "", newest())
);
let unanswered = { content: "", key: "" };
let isAwaited = false;

function newest() {
    const result = document.querySelector("[data-receipt]");
    return result instanceof HTMLElement ? result.dataset.receipt : undefined;
}

function hasFiles() {
    return chooser instanceof HTMLInputElement && chooser.value !== "";
}

/**
 * The same content has the same key until it has a receipt.
 * @param {HTMLButtonElement} button
 */
function fieldsFor(button) {
    const fields = new FormData(form);
    if (button.name) fields.set(button.name, button.value);
    const content = JSON.stringify([...fields]);
    if (content !== unanswered.content) {
        unanswered = { content, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    }
    fields.set("key", unanswered.key);
    return fields;
}

/** @param {HTMLButtonElement} button */
async function send(button) {
    const texts = editors.map((editor) => editor.text);
    const action = button.getAttribute("formaction") || form.action;
    const patience = new AbortController();
    setTimeout(() => patience.abort(), 30000);
    const request = { method: "POST", body: fieldsFor(button), signal: patience.signal };
    // A refusal after the redirect is about the result's page, and not about what was sent.
    const page = await fetch(action, request)
        .then((response) => (response.redirected && !response.ok ? null : pageOf(response)))
        .catch(() => null);
    if (!page || !page.querySelector("[data-receipt]")) {
        say("trouble", (page && refusalIn(page)) || NO_ANSWER);
        return;
    }
    unanswered.content = "";
    isAwaited = true;
    begin(page);
    editors.forEach((editor, index) => editor.noteSent(texts[index], newest()));
}

// The first marked line, or else the result. A student who is typing again is left in peace.
function bringIntoView() {
    const mark = form.querySelector(".marked.bad");
    const target = mark || document.querySelector(".outcome");
    if (target && isAwaited) target.scrollIntoView({ block: mark ? "center" : "nearest" });
    isAwaited = isAwaited && !mark && document.querySelector("[data-events]") !== null;
}

function showChoice() {
    const note = document.getElementById("chosen");
    if (note) note.hidden = !hasFiles() || !editors.length;
    form.classList.toggle("has-files", hasFiles());
}

form.addEventListener("submit", async (event) => {
    if (hasFiles() || !(event.submitter instanceof HTMLButtonElement)) return;
    event.preventDefault();
    if (form.classList.contains("sending")) return;
    form.classList.add("sending");
    say("trouble", "");
    await send(event.submitter).finally(() => form.classList.remove("sending"));
});

// Enter in a field of the own run starts that, and Ctrl+Enter anywhere starts a trial.
form.addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey } = event;
    const ownRun = target instanceof Element ? target.closest(".own-run") : null;
    const isShortcut = ctrlKey || metaKey || (ownRun && target instanceof HTMLInputElement);
    const button = ownRun ? ownRun.querySelector("button") : document.getElementById("try");
    if (event.key !== "Enter" || !isShortcut || !button) return;
    event.preventDefault();
    button.click();
});

form.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.matches("#chosen button"))) return;
    if (chooser instanceof HTMLInputElement) chooser.value = "";
    showChoice();
    editors[0].view.focus();
});
form.addEventListener("change", showChoice);
window.addEventListener("pageshow", showChoice);
window.addEventListener("beforeunload", (event) => {
    if (editors.some((editor) => editor.isAtRisk) && !hasFiles()) event.preventDefault();
});
document.addEventListener("refreshed", () => {
    markLines(editors);
    bringIntoView();
});
// So that the keyboard can scroll them.
for (const block of document.querySelectorAll(".statement pre")) block.setAttribute("tabindex", "0");
editors.forEach(({ view }) => view.on("change", () => (isAwaited = false)));
form.classList.toggle("has-editor", editors.length > 0);
markLines(editors);
