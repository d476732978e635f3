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
});

const secret = document.getElementById("secret");
if (secret instanceof HTMLInputElement) {
    secret.select();
    secret.addEventListener("focus", () => secret.select());
}
