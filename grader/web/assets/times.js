// Shows times in the reader's zone. Inside data-exact they have seconds, and inside data-countdown
// they say how long is left, by the server's clock.

const skew = 1000 * Number(document.body.dataset.now) - Date.now();

/** @param {number} time */
function timeLeft(time) {
    const minutes = Math.floor((time - Date.now() - skew) / 60000);
    const hours = Math.floor(minutes / 60);
    if (minutes < 0) return "passed";
    if (hours >= 48) return `in ${Math.floor(hours / 24)} days`;
    if (hours >= 1) return `in ${hours} h ${minutes % 60} min`;
    return minutes ? `in ${minutes} min` : "in under a minute";
}

/** @param {HTMLTimeElement} element */
function show(element) {
    const date = new Date(element.dateTime);
    const isExact = element.closest("[data-exact]") !== null;
    element.title = element.title || `In the course's zone: ${element.textContent}`;
    element.textContent = date.toLocaleString(undefined, {
        weekday: isExact ? undefined : "short",
        year: date.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
        month: "short",
        day: "numeric",
        hour: "numeric",
        minute: "2-digit",
        second: isExact ? "2-digit" : undefined,
        timeZoneName: "short",
    });
    const countdown = element.closest("[data-countdown]");
    if (!countdown) return;
    const left = countdown.querySelector(".badge") || document.createElement("span");
    left.className = `badge ${date.getTime() - Date.now() - skew < 86400000 ? "part" : "soon"}`;
    left.textContent = timeLeft(date.getTime());
    if (!left.parentNode) countdown.append(" ", left);
}

/** @param {ParentNode} root */
export function showTimes(root) {
    root.querySelectorAll("time").forEach(show);
}
