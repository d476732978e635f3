// One file's editor, with its draft.
/** @typedef {typeof import("codemirror/addon/edit/matchbrackets")} matchbrackets */
/** @typedef {typeof import("codemirror/addon/runmode/runmode")} runmode */
/* global CodeMirror */
import { keepDraft, onDraftFromOtherTab, readDraft } from "./drafts.js";

/** @type {[RegExp, string][]} */
const MODES = [
    [/\.c$/, "text/x-csrc"],
    [/\.(cc|cpp|cxx|cu|cuh|h|hpp)$/i, "text/x-c++src"],
    [/\.java$/, "text/x-java"],
    [/\.py$/, "text/x-python"],
];

/**
 * Tab indents only once the student has typed or clicked, so that the keyboard can pass through.
 * @param {CodeMirror.Editor} view
 */
function bindKeys(view) {
    let isWorking = false;
    view.on("blur", () => (isWorking = isWorking && !document.hasFocus()));
    view.on("mousedown", () => (isWorking = true));
    view.on("keydown", (_, event) => {
        if (event.key === "Tab") Object.assign(event, { codemirrorIgnore: !isWorking });
        else if (event.key !== "Shift") isWorking = event.key !== "Escape";
    });
    view.setOption("extraKeys", {
        Tab: () => view.execCommand(view.somethingSelected() ? "indentMore" : "insertSoftTab"),
        "Shift-Tab": "indentLess",
        "Ctrl-/": "toggleComment",
        "Cmd-/": "toggleComment",
    });
}

/**
 * The rest of a wrapped line starts under its beginning, and a little further in.
 * @param {CodeMirror.Editor} view
 */
function indentWraps(view) {
    view.on("renderLine", (_, line, element) => {
        const columns = Math.min(line.text.search(/[^ ]|$/) + 2, 14);
        if (line.text.includes("\t")) return;
        element.style.textIndent = `-${columns}ch`;
        element.style.paddingLeft = `calc(4px + ${columns}ch)`;
    });
    view.refresh();
}

export class Editor {
    /**
     * @param {HTMLTextAreaElement} area
     * @param {string} task
     * @param {string | undefined} newest the receipt of the last submission
     */
    constructor(area, task, newest) {
        this.name = area.getAttribute("aria-label") || "";
        this.key = `${task}/${this.name}`;
        this.box = /** @type {HTMLElement} */ (area.parentElement);
        this.starter = area.dataset.starter || "";
        this.sent = area.defaultValue;
        this.receipt = newest;
        this.isKept = true;
        // What was sent from here gives way to anything that was sent later.
        const draft = readDraft(this.key);
        if (draft && draft.receipt && draft.receipt === newest) this.sent = draft.text;
        area.value = draft && !draft.receipt ? draft.text : this.sent;

        const [, mode] = MODES.find(([ending]) => ending.test(this.name)) || [null, "text/plain"];
        this.view = CodeMirror.fromTextArea(area, {
            mode,
            theme: "site",
            lineNumbers: true,
            lineWrapping: true,
            indentUnit: 4,
            matchBrackets: true,
            viewportMargin: Infinity,
            cursorScrollMargin: 90,
            screenReaderLabel: `${this.name}; Escape, then Tab, leaves the editor`,
        });
        bindKeys(this.view);
        indentWraps(this.view);
        for (const locked of this.box.querySelectorAll(".locked pre")) {
            CodeMirror.runMode(locked.textContent || "", mode, /** @type {HTMLElement} */ (locked));
            locked.classList.add("cm-s-site");
        }
        this.view.on("change", (_, { origin }) => origin !== "other tab" && this.keep());
        onDraftFromOtherTab(this.key, () => this.takeOver());
        this.report();
    }

    get text() {
        return this.view.getValue();
    }

    /**
     * Undo brings the former text back.
     * @param {string} text
     * @param {string} [origin]
     */
    replace(text, origin) {
        this.view.replaceRange(text, { line: 0, ch: 0 }, { line: Infinity, ch: 0 }, origin);
    }

    takeOver() {
        const draft = readDraft(this.key);
        if (draft && draft.receipt) [this.sent, this.receipt] = [draft.text, draft.receipt];
        const text = draft ? draft.text : this.sent;
        if (text !== this.text) this.replace(text, "other tab");
        this.report();
    }

    keep() {
        const { text, receipt } = this;
        const asSent = receipt ? { text, receipt } : null;
        this.isKept = keepDraft(this.key, text === this.sent ? asSent : { text });
        this.report();
    }

    /**
     * @param {string} text
     * @param {string | undefined} receipt
     */
    noteSent(text, receipt) {
        [this.sent, this.receipt] = [text, receipt];
        this.keep();
    }

    get isAtRisk() {
        return !this.isKept && this.text !== this.sent;
    }

    // Says where the text stands, with a way back.
    report() {
        const isDraft = this.text !== this.sent;
        const draft = this.isKept ? "Draft saved here" : "This browser cannot save drafts";
        const status = isDraft ? draft : this.receipt ? "As last sent" : "";
        const back = isDraft && this.receipt ? this.sent : this.starter;
        const button = document.createElement("button");
        button.type = "button";
        button.className = "plain";
        button.textContent = back === this.starter ? "Start over" : "Back to last sent";
        button.hidden = !back || back === this.text;
        button.addEventListener("click", () => {
            this.replace(back);
            this.view.focus();
        });
        const saved = /** @type {HTMLElement} */ (this.box.querySelector(".saved"));
        saved.replaceChildren(status, button);
    }
}
