// Answers a tap without leaving the page, moves about by keys, and keeps standings up to date.

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const SLOW = 400; // Milliseconds.
const BETWEEN_LOOKS = 2000;
const queued = []; // Cards and chips that were tapped while an answer was awaited.
let waiting = false;

async function fetchPage(options) {
  const text = await (await fetch(location.href, options)).text();
  const page = new DOMParser().parseFromString(text, "text/html").getElementById("page");
  if (!page) throw new Error("another seqsim answers");
  return page;
}

// The focus stays where it was if it can, and else goes to what is likely to be wanted next.
function refocus(before) {
  const taps = all("[name=do]:enabled");
  const same = taps.find((it) => (before.dataset.space ? it.dataset.space === before.dataset.space : it.value === before.value));
  const spaces = one(".card[aria-pressed=true]") && one(".board button");
  const next = one(".deck .card:enabled, .row .card:enabled, .buttons .main") ?? taps[0];
  (same ?? spaces ?? next)?.focus({ preventScroll: true });
}

async function tap(form, button) {
  const slow = setTimeout(() => (one("#status").textContent = "Working… This is slow only the first time, or if the bot is."), SLOW);
  const [focused, opened] = [one(":focus-visible"), all("details[id][open]")];
  waiting = true;
  try {
    const body = new URLSearchParams(new FormData(form, button));
    one("#page").replaceWith(await fetchPage({ method: "POST", body }));
    for (const { id } of opened) document.getElementById(id)?.setAttribute("open", "");
    if (focused) refocus(focused);
    one("#live").textContent = one(".caption, .problem")?.innerText;
    one("#status").textContent = "";
  } catch {
    one("#status").textContent = "seqsim did not answer. If it was restarted, open its new address.";
  } finally {
    clearTimeout(slow);
    waiting = false;
  }
  const action = queued.shift();
  const next = all("[name=do]:enabled").find((it) => it.value === action);
  if (next) tap(next.form, next);
  else queued.length = 0;
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.ask && !confirm(form.dataset.ask)) return event.preventDefault();
  // Where a better move is shown, the table is as it was a turn before.
  if (form.elements.turn) form.elements.turn.value = one(".controls [type=range]").value - all("[data-do=better][aria-pressed=true]").length;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  if (!waiting) tap(form, event.submitter);
  else if (/^(card|chip) /.test(event.submitter.value)) queued.push(event.submitter.value);
});

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// The nearest thing to tap in a direction, and sooner one that is in line.
function moveFocus([across, down]) {
  const taps = all("[name=do]:enabled").filter((it) => it.checkVisibility());
  if (!taps.includes(document.activeElement)) return taps[0]?.focus();
  const from = document.activeElement.getBoundingClientRect();
  const distance = (it) => {
    const { x, y } = it.getBoundingClientRect();
    const ahead = (x - from.x) * across + (y - from.y) * down;
    return ahead > 10 ? ahead + 3 * Math.abs((x - from.x) * down + (y - from.y) * across) : Infinity;
  };
  const [nearest] = taps.filter((it) => distance(it) < Infinity).sort((a, b) => distance(a) - distance(b));
  nearest?.focus();
}

addEventListener("keydown", (event) => {
  if (!one(".live") || event.altKey || event.ctrlKey || event.metaKey) return;
  const card = [...(all(".row").at(-1)?.querySelectorAll(".card") ?? [])][event.key - 1];
  const button = card ?? { h: one("[value=hint]"), u: one("[value=undo]") }[event.key.toLowerCase()];
  if (!button && !ARROWS[event.key]) return;
  event.preventDefault();
  if (!button) return moveFocus(ARROWS[event.key]);
  button.focus();
  button.click();
});

if (one(".play-on")) one(".caption").after(one(".play-on"));

// Only the tables that an edition can be played at are offered.
for (const edition of all("[name=rules]")) {
  const tables = edition.form.elements.table;
  const narrow = () => {
    for (const it of tables.options) it.hidden = it.disabled = !JSON.parse(it.dataset.editions).includes(edition.value);
    if (tables.selectedOptions[0].disabled) tables.value = [...tables.options].find((it) => !it.disabled).value;
  };
  edition.addEventListener("change", narrow);
  narrow();
}

async function watch() {
  while (one("[data-watched]")) {
    await new Promise((wake) => setTimeout(wake, BETWEEN_LOOKS));
    const page = document.hidden ? null : await fetchPage().catch(() => null);
    if (page && page.textContent !== one("#page").textContent) one("#page").replaceWith(page);
  }
}
watch();
