// What every page does. Each works without it.
import { forgetDrafts } from "./drafts.js";
import { follow, poll } from "./live.js";
import { showTimes } from "./times.js";

showTimes(document);
setInterval(() => showTimes(document), 15000);
follow();
if ("polled" in document.body.dataset) poll();

document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    if (target.id === "sign-out") forgetDrafts();
    // A badge in the grid of tests leads to a card that may be folded.
    const card = target.matches("a[href^='#run-']") && target.getAttribute("href");
    const summary = card && document.querySelector(`${card}:not([open]) > summary`);
    if (summary instanceof HTMLElement) summary.click();
});

const secret = document.getElementById("secret");
if (secret instanceof HTMLInputElement) {
    secret.select();
    secret.addEventListener("focus", () => secret.select());
}
