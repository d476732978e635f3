// Makes a part of the page like a fresh copy, and keeps what the reader has opened, sorted or focused.

/** @type {WeakSet<Node>} */
const toggled = new WeakSet();

document.addEventListener("click", ({ target }) => {
    const summary = target instanceof Element && target.closest("summary");
    if (summary && summary.parentNode) toggled.add(summary.parentNode);
});

/** @param {Node} node */
function keyOf(node) {
    if (!(node instanceof Element)) return node.nodeName;
    return `${node.nodeName} ${node.id} ${node.getAttribute("value")}`;
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function copyAttributes(old, fresh) {
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
        const value = fresh.getAttribute(name);
        if (name === "hidden" || (name === "open" && toggled.has(old))) continue;
        if (value === null) old.removeAttribute(name);
        else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
    }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function copyChildren(old, fresh) {
    const spare = [...old.childNodes];
    const children = [...fresh.childNodes].map((child) => {
        const index = spare.findIndex((other) => keyOf(other) === keyOf(child));
        return index < 0 ? child : morph(spare.splice(index, 1)[0], child);
    });
    spare.forEach((child) => child.remove());
    children.forEach((child, index) => {
        if (old.childNodes[index] !== child) old.insertBefore(child, old.childNodes[index] || null);
    });
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
export function morph(old, fresh) {
    if (old.isEqualNode(fresh)) return old;
    if (!(old instanceof Element && fresh instanceof Element)) {
        old.nodeValue = fresh.nodeValue;
    } else if (!old.matches("[data-sortable] thead")) {
        copyAttributes(old, fresh);
        copyChildren(old, fresh);
    }
    return old;
}
