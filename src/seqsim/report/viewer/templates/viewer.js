// Steps through a game. Each step names the places that change, and the template that each shows.
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];

const steps = JSON.parse(byId("steps").textContent);
const looks = all("#looks > template");
const handBoxes = all(".shows-hand");
const errors = [...steps.keys()].filter((number) => steps[number].isError);
const last = steps.length - 1;

const shown = {};
let move = 0;
let showsBetter = false;

function go(number, withBetter = false) {
  move = Math.max(0, Math.min(number, last));
  showsBetter = withBetter && Boolean(steps[move].better);
  drawTable();
  drawControls();
  hideSecrets();
}

function drawTable() {
  const wanted = {};
  for (const step of steps.slice(0, move + 1)) Object.assign(wanted, step.changes);
  if (showsBetter) Object.assign(wanted, steps[move].better);
  for (const [place, look] of Object.entries(wanted)) {
    if (shown[place] !== look) byId(place).replaceChildren(looks[look].content.cloneNode(true));
    shown[place] = look;
  }
  all(".seat").forEach((seat, number) => (seat.ariaCurrent = number === steps[move].seat));
}

function drawControls() {
  // A button that is really disabled would drop the keyboard's focus.
  const idle = {
    first: move === 0,
    previous: move === 0,
    next: move === last,
    last: move === last,
    mistake: errors.length === 0,
    better: !steps[move].better,
  };
  for (const button of all(".controls button")) button.ariaDisabled = idle[button.id];
  byId("better")?.setAttribute("aria-pressed", showsBetter);
  byId("cursor")?.style.setProperty("left", `${(100 * move) / last}%`);
  byId("slider").value = move;
  byId("slider").ariaValueText = steps[move].title;
}

function hideSecrets() {
  handBoxes.forEach((box, seat) => {
    byId(`cards-${seat}`).classList.toggle("concealed", !box.checked);
    for (const secret of all(`[data-secret="${seat}"]`)) secret.hidden = !box.checked;
  });
  byId("hands")?.setAttribute("aria-pressed", handBoxes.every((box) => !box.checked));
}

function toggleHands() {
  const anyShown = handBoxes.some((box) => box.checked);
  for (const box of handBoxes) box.checked = !anyShown;
  hideSecrets();
}

function readAddress(address) {
  go(Number(address.match(/#move=(\d+)$/)?.[1] ?? 0));
  writeAddress();
}

function writeAddress() {
  if (move || location.hash) history.replaceState(null, "", `#move=${move}`);
}

const actions = {
  first: () => go(0),
  previous: () => go(move - 1),
  next: () => go(move + 1),
  last: () => go(last),
  mistake: () => errors.length && go(errors.find((error) => error > move) ?? errors[0], true),
  better: () => go(move, !showsBetter),
};
const keys = {
  home: actions.first,
  arrowleft: actions.previous,
  arrowright: actions.next,
  end: actions.last,
  m: actions.mistake,
  b: actions.better,
  h: toggleHands,
};

for (const button of all(".controls button")) button.addEventListener("click", actions[button.id]);
for (const box of handBoxes) box.addEventListener("change", hideSecrets);
byId("hands")?.addEventListener("click", toggleHands);
byId("slider").addEventListener("input", ({ target }) => go(target.valueAsNumber));
byId("plot")?.addEventListener("click", ({ target, currentTarget, clientX }) => {
  const { left, width } = currentTarget.getBoundingClientRect();
  if (target.dataset.move) go(Number(target.dataset.move), true);
  else go(Math.round((last * (clientX - left)) / width));
});
addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
// Only once a key or the slider is let go, since browsers refuse an address that changes too often.
for (const type of ["click", "keyup", "change"]) addEventListener(type, writeAddress);
addEventListener("hashchange", ({ newURL }) => readAddress(newURL));
readAddress(location.href);
