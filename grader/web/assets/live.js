// Keeps the elements with data-live up to date. The server makes all markup; this only fetches it.
import { morph } from "./morph.js";
import { showTimes } from "./times.js";

const RETRY_MS = 3000;
const title = document.title;

/** @type {EventSource | null} */
let events = null;
let followed = "";
let begun = 0;
let wanted = "";
let isFetching = false;

/**
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
    const element = document.getElementById(id);
    if (element && element.textContent !== text) element.textContent = text;
}

/** @param {Response} response */
export async function pageOf(response) {
    return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** @param {Document} page */
export function refusalIn(page) {
    const refusal = page.getElementById("refusal");
    return refusal && refusal.textContent;
}

/** @param {Document} page */
function show(page) {
    const focused = document.activeElement;
    showTimes(page);
    for (const fresh of page.querySelectorAll("[data-live]")) {
        const old = document.getElementById(fresh.id);
        if (old) morph(old, fresh);
    }
    document.dispatchEvent(new Event("refreshed"));
    // An element loses the focus when it is moved.
    if (focused instanceof HTMLElement && focused !== document.activeElement) {
        focused.focus({ preventScroll: true });
    }
    follow();
}

/**
 * Shows a new submission and the quota that it used, whatever is on its way about the last one.
 * @param {Document} page
 */
export function begin(page) {
    begun++;
    wanted = "";
    followed = "unknown";
    show(page);
    if (followed) refresh(location.pathname);
}

/** @param {string} url */
async function load(url) {
    const before = begun;
    let trouble = "No connection to the server. Trying again…";
    try {
        const response = await fetch(url);
        const page = await pageOf(response);
        if (response.ok && before === begun) show(page);
        trouble = response.ok ? "" : refusalIn(page) || trouble;
    } catch (error) {
        if (!(error instanceof TypeError)) throw error;
    }
    say("offline", trouble);
    return !trouble || before !== begun;
}

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {string} url */
function askAgain(url) {
    wanted = wanted || url;
    return pause(RETRY_MS);
}

/**
 * One request at a time; of those that are asked for meanwhile, only the last is made.
 * @param {string} url
 */
export async function refresh(url) {
    wanted = url;
    if (isFetching) return;
    isFetching = true;
    while (wanted) {
        const next = wanted;
        wanted = "";
        if (!(await load(next))) await askAgain(next);
    }
    isFetching = false;
}

function announce() {
    const headline = document.getElementById("headline");
    const text = (headline && headline.textContent) || "";
    say("news", text);
    document.title = `${text.charAt(0).toUpperCase()}${text.slice(1)} · ${title}`;
}

/**
 * @param {{state: string, place: number}} status
 * @param {string} part
 */
function hear(status, part) {
    if (status.state === "queued" && document.getElementById("place")) {
        say("place", String(status.place));
        announce();
    } else {
        refresh(part);
    }
}

/**
 * @param {string} url
 * @param {string} part
 */
function listen(url, part) {
    const source = new EventSource(url);
    source.onmessage = ({ data }) => {
        const status = JSON.parse(data);
        if (status.state === "done") source.close();
        hear(status, part);
    };
    // A browser gives up after a proxy's error page, so this does the trying again.
    source.onerror = async () => {
        source.close();
        await pause(RETRY_MS);
        if (events !== source) return;
        events = null;
        refresh(part);
    };
    return source;
}

// Follows the result on the page, while it is unfinished.
export function follow() {
    const result = document.querySelector("[data-events]");
    const { events: url = "", part = "" } = result instanceof HTMLElement ? result.dataset : {};
    if (url || followed) announce();
    if (url === followed && events) return;
    if (events) events.close();
    // The score and the quotas have changed too.
    if (followed && !url) refresh(location.pathname);
    followed = url;
    events = url ? listen(url, part) : null;
}

// A page that is slow to make is asked for less often.
export async function poll() {
    for (let spent = 0; ; ) {
        await pause(Math.max(RETRY_MS, 10 * spent));
        const start = performance.now();
        if (!document.hidden) await refresh(location.pathname);
        spent = Math.min(performance.now() - start, 6000);
    }
}
