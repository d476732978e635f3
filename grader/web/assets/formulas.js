// Sets the statement's formulas. One that KaTeX cannot read stays as it was written.

/** @typedef {{attributes?: Record<string, string>, children?: Tree[], toNode(): Node}} Tree */
/** @type {{__renderToDomTree(text: string, options: object): Tree}} */
const katex = Reflect.get(window, "katex");

/**
 * Some arrows and brackets have a style attribute, which the policy refuses; a script may set it.
 * @param {Tree} tree
 */
function withoutStyleAttributes(tree) {
    const { style, ...others } = tree.attributes || {};
    const toNode = tree.toNode.bind(tree);
    if (style) {
        tree.attributes = others;
        tree.toNode = () => Object.assign(toNode(), { style });
    }
    (tree.children || []).forEach(withoutStyleAttributes);
    return tree;
}

for (const formula of document.querySelectorAll(".formula")) {
    const written = formula.textContent || "";
    const displayMode = written.startsWith("$$");
    const text = displayMode ? written.slice(2, -2) : written.replace(/^\$`?|`?\$$/g, "");
    try {
        const tree = katex.__renderToDomTree(text, { displayMode, strict: false });
        formula.replaceChildren(withoutStyleAttributes(tree).toNode());
        if (displayMode) formula.setAttribute("tabindex", "0");
    } catch (error) {
        formula.setAttribute("title", String(error));
    }
}
