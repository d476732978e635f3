// Puts the remarks of a result's listing on the editor's lines.

/** @typedef {import("./editor.js").Editor} Editor */
/** @typedef {{lines: number[], text: string, tone: string, remarks: string[]}} Mark */

/** @type {(() => void)[]} */
let removals = [];
let lastState = "";

/**
 * Without the remarks that are folded away.
 * @param {HTMLTableCellElement} cell
 */
function textOf(cell) {
    const shown = [...cell.childNodes].filter((node) => node.nodeName !== "DETAILS");
    const text = shown.map((node) => node.textContent).join("");
    const cost = cell.querySelector(".badge");
    return cost ? text.replace(`${cost.textContent} `, () => `${cost.textContent}: `) : text;
}

/**
 * A listing counts the lines of a head that was sent along, which the editor may or may not have.
 * @param {HTMLTableElement} listing
 */
function marksIn(listing) {
    /** @type {Mark[]} */
    const marks = [];
    let line = 0;
    for (const row of listing.rows) {
        const [number, text] = [...row.cells].map(textOf);
        const tone = row.classList.contains("bad") ? "bad" : "part";
        if (row.matches(".remark, .comment")) marks[marks.length - 1].remarks.push(text);
        else if (!row.classList.contains("hit")) line++;
        else marks.push({ lines: [Number(number) - 1, line++], text, tone, remarks: [] });
    }
    return marks;
}

/**
 * A line that has been edited since gets no mark, and the mark of one that is edited later fades.
 * @param {CodeMirror.Editor} view
 * @param {Mark} mark
 */
function place(view, { lines, text, tone, remarks }) {
    const line = lines.find((each) => (view.getLine(each) || "").trim() === text.trim());
    if (line === undefined || line >= view.lineCount()) return;
    const marked = view.getLine(line);
    const note = document.createElement("div");
    note.className = `remark ${tone}`;
    note.textContent = remarks.join("\n");
    const handle = view.addLineClass(line, "wrap", `marked ${tone}`);
    const widget = view.addLineWidget(line, note);
    view.on("change", function whenEdited() {
        if (handle.text === marked && view.getLineNumber(handle) !== null) return;
        view.off("change", whenEdited);
        view.removeLineClass(handle, "wrap");
        note.classList.add("edited");
    });
    removals.push(() => {
        view.removeLineClass(handle, "wrap");
        widget.clear();
    });
}

/** @param {Editor[]} editors */
export function markLines(editors) {
    const result = document.querySelector("[data-receipt]");
    const listings = [...document.querySelectorAll("#code table")];
    const state = [result && result.id, ...listings.map((each) => each.innerHTML)].join();
    if (state === lastState) return;
    lastState = state;
    removals.forEach((remove) => remove());
    removals = [];
    for (const listing of listings) {
        const name = listing.previousElementSibling && listing.previousElementSibling.textContent;
        const editor = editors.find((each) => each.name === name);
        if (!editor || !(listing instanceof HTMLTableElement)) continue;
        marksIn(listing).forEach((mark) => place(editor.view, mark));
    }
}
