// Sorts and filters tables. Without it a page still shows everything.
//   <table data-sortable>          each heading sorts; a cell's data-value stands in for its text
//   <div data-filters="ID" hidden> its inputs filter the table ID: a search field by text, a select
//                                  by the words in a row's data-tags; its <output> gets the count
// The site sends the event "refreshed" when it has changed rows.
"use strict";

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** @param {HTMLTableCellElement} cell */
function sortKey(cell) {
    const given = cell.dataset.value;
    if (given === undefined) return (cell.textContent || "").trim();
    return given === "" || Number.isNaN(Number(given)) ? given : Number(given);
}

/**
 * Empty cells come last in either direction.
 * @param {string | number} left
 * @param {string | number} right
 * @param {number} direction
 */
function compare(left, right, direction) {
    if (left === "" || right === "") return Number(left === "") - Number(right === "");
    if (typeof left === "number" && typeof right === "number") return direction * (left - right);
    return direction * collator.compare(String(left), String(right));
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
    const order = heading.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending";
    for (const sorted of table.querySelectorAll("[aria-sort]")) sorted.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
    sort(table);
}

/** @param {HTMLTableElement} table */
function sort(table) {
    const heading = table.querySelector("[aria-sort]");
    if (!(heading instanceof HTMLTableCellElement)) return;
    const direction = heading.getAttribute("aria-sort") === "ascending" ? 1 : -1;
    const body = table.tBodies[0];
    const rows = [...body.rows].map((row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));
    rows.sort((left, right) => compare(left.key, right.key, direction));
    body.append(...rows.map(({ row }) => row));
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
    for (const heading of table.rows[0].cells) {
        const button = document.createElement("button");
        button.type = "button";
        button.append(...heading.childNodes);
        button.addEventListener("click", () => sortBy(table, heading));
        heading.append(button);
    }
    document.addEventListener("refreshed", () => sort(table));
}

/**
 * Without case and accents.
 * @param {string} text
 */
function plain(text) {
    return text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
}

/**
 * @param {HTMLElement} controls
 * @param {HTMLTableElement} table
 */
function filter(controls, table) {
    const search = controls.querySelector("input");
    const words = plain(search ? search.value : "").split(/\s+/);
    const tags = [...controls.querySelectorAll("select")].map((select) => select.value);
    const rows = [...table.tBodies[0].rows];
    for (const row of rows) {
        const text = plain([...row.cells].map((cell) => cell.textContent).join(" "));
        const own = ["", ...(row.dataset.tags || "").split(" ")];
        row.hidden =
            !words.every((word) => text.includes(word)) || !tags.every((tag) => own.includes(tag));
    }
    const output = controls.querySelector("output");
    if (output) output.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

for (const table of document.querySelectorAll("table")) {
    if ("sortable" in table.dataset) makeSortable(table);
}
for (const controls of document.querySelectorAll("[data-filters]")) {
    if (!(controls instanceof HTMLElement)) continue;
    const table = document.getElementById(controls.dataset.filters || "");
    if (!(table instanceof HTMLTableElement)) continue;
    controls.hidden = false;
    controls.addEventListener("input", () => filter(controls, table));
    controls.addEventListener("change", () => filter(controls, table));
    document.addEventListener("refreshed", () => filter(controls, table));
    // Going back to the page fills the fields in again, without an event.
    window.addEventListener("pageshow", () => filter(controls, table));
}

// Coming back from a student's page finds the table as it was left.
const KEPT = `table:${location.pathname}`;
const filterFields = [...document.querySelectorAll("[data-filters] :is(input, select)")].flatMap(
    (each) => (each instanceof HTMLInputElement || each instanceof HTMLSelectElement ? [each] : []),
);
const headings = [...document.querySelectorAll("[data-sortable] thead th")];

function keepView() {
    const orders = headings.map((heading) => heading.getAttribute("aria-sort"));
    const values = filterFields.map((each) => each.value);
    sessionStorage.setItem(KEPT, JSON.stringify({ orders, values, place: scrollY }));
}

function restoreView() {
    const kept = JSON.parse(sessionStorage.getItem(KEPT) || "null");
    const [visit] = performance.getEntriesByType("navigation");
    const wentBack = visit instanceof PerformanceNavigationTiming && visit.type === "back_forward";
    if (!kept || !(wentBack || location.hash === "#students")) return;
    filterFields.forEach((each, i) => (each.value = kept.values[i] || ""));
    headings.forEach((each, i) => kept.orders[i] && each.setAttribute("aria-sort", kept.orders[i]));
    document.dispatchEvent(new Event("refreshed"));
    scrollTo(0, kept.place);
}

if (headings.length) {
    window.addEventListener("pagehide", keepView);
    window.addEventListener("load", () => setTimeout(restoreView));
}
