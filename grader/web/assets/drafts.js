// Drafts are kept in the browser, apart for each course and person.

/** @typedef {{text: string, receipt?: string}} Draft The receipt is there once it has been sent. */

const prefix = `draft ${document.body.dataset.owner}`;

/**
 * A browser may refuse storage, or have none left.
 * @template T
 * @param {() => T} action
 */
function attempt(action) {
    try {
        return action();
    } catch (error) {
        return null;
    }
}

/**
 * @param {string} name
 * @returns {Draft | null}
 */
export function readDraft(name) {
    return attempt(() => JSON.parse(localStorage.getItem(prefix + name) || "null"));
}

/**
 * Whether it is kept.
 * @param {string} name
 * @param {Draft | null} draft
 */
export function keepDraft(name, draft) {
    const store = () =>
        draft
            ? localStorage.setItem(prefix + name, JSON.stringify(draft))
            : localStorage.removeItem(prefix + name);
    return attempt(store) !== null;
}

/**
 * @param {string} name
 * @param {() => void} listener
 */
export function onDraftFromOtherTab(name, listener) {
    window.addEventListener("storage", ({ key }) => key === prefix + name && listener());
}

export function forgetDrafts() {
    for (const key of attempt(() => Object.keys(localStorage)) || []) {
        if (key.startsWith(prefix)) localStorage.removeItem(key);
    }
}
