// Steps through a page's games. A step names the places that change, and the template for each.

class Viewer {
  move = 0;
  showsBetter = false;
  shown = {};

  constructor(root) {
    this.root = root;
    this.steps = JSON.parse(this.one(".steps").textContent);
    this.last = this.steps.length - 1;
    this.errors = [...this.steps.keys()].filter((number) => this.steps[number].isError);
    this.looks = this.all(".looks > template");
    this.handBoxes = this.all(".shows-hand");
    this.slider = this.one("[type=range]");
    this.listen();
  }

  one = (selector) => this.root.querySelector(selector);
  all = (selector) => [...this.root.querySelectorAll(selector)];

  actions = {
    first: () => this.go(0),
    previous: () => this.go(this.move - 1),
    next: () => this.go(this.move + 1),
    last: () => this.go(this.last),
    mistake: () => {
      const next = this.errors.find((error) => error > this.move) ?? this.errors[0];
      if (next) this.go(next, true);
    },
    better: () => this.go(this.move, !this.showsBetter),
    hands: () => {
      const anyShown = this.handBoxes.some((box) => box.checked);
      for (const box of this.handBoxes) box.checked = !anyShown;
      this.go(this.move);
    },
  };

  listen() {
    for (const button of this.all("[data-do]")) {
      button.addEventListener("click", this.actions[button.dataset.do]);
    }
    for (const box of this.handBoxes) box.addEventListener("change", () => this.go(this.move));
    this.slider.addEventListener("input", () => this.go(this.slider.valueAsNumber));
    this.one(".controls").addEventListener("click", () => this.bringIntoView());
    this.one(".plot")?.addEventListener("click", ({ target, currentTarget, clientX }) => {
      const { left, width } = currentTarget.getBoundingClientRect();
      if (target.dataset.move) this.go(Number(target.dataset.move), true);
      else this.go(Math.round((this.last * (clientX - left)) / width));
      this.bringIntoView();
    });
    for (const fold of this.all("details")) {
      fold.addEventListener("toggle", () => fold.open && fold.scrollIntoView({ block: "nearest" }));
    }
  }

  // The better move shows a card of the mover's hand.
  hasBetter() {
    const { better, seat } = this.steps[this.move];
    return Boolean(better) && this.handBoxes[seat].checked;
  }

  go(number, withBetter = false) {
    this.move = Math.max(0, Math.min(number, this.last));
    this.showsBetter = withBetter && this.hasBetter();
    this.drawTable();
    this.drawControls();
    this.hideSecrets();
  }

  drawTable() {
    const step = this.steps[this.move];
    const wanted = Object.assign({}, ...this.steps.slice(0, this.move + 1).map((it) => it.changes));
    if (this.showsBetter) Object.assign(wanted, step.better);
    for (const [place, look] of Object.entries(wanted)) {
      if (this.shown[place] === look) continue;
      this.one(`[data-place="${place}"]`).replaceChildren(this.looks[look].content.cloneNode(true));
      this.shown[place] = look;
    }
    this.all(".seat").forEach((seat, number) => (seat.ariaCurrent = number === step.seat));
  }

  drawControls() {
    // A button that is really disabled would drop the keyboard's focus.
    const idle = {
      first: this.move === 0,
      previous: this.move === 0,
      next: this.move === this.last,
      last: this.move === this.last,
      mistake: this.errors.length === 0,
      better: !this.hasBetter(),
    };
    for (const button of this.all(".controls button")) button.ariaDisabled = idle[button.dataset.do];
    this.one("[data-do=better]")?.setAttribute("aria-pressed", this.showsBetter);
    this.one(".cursor")?.style.setProperty("left", `${(100 * this.move) / this.last}%`);
    this.slider.value = this.move;
    this.slider.ariaValueText = this.steps[this.move].title;
  }

  hideSecrets() {
    this.handBoxes.forEach((box, seat) => {
      this.one(`[data-place="cards-${seat}"]`).classList.toggle("concealed", !box.checked);
      for (const secret of this.all(`[data-secret="${seat}"]`)) secret.hidden = !box.checked;
    });
    const allHidden = this.handBoxes.every((box) => !box.checked);
    this.one("[data-do=hands]")?.setAttribute("aria-pressed", allHidden);
  }

  bringIntoView() {
    const board = this.one(".with-board .felt")?.getBoundingClientRect();
    const words = this.one(".caption").getBoundingClientRect();
    const covered = innerWidth - words.width < 100 ? this.one(".controls").offsetHeight : 0;
    const bottom = Math.max(words.bottom + covered, board?.bottom ?? 0);
    if (Math.min(words.top, board?.top ?? 0) < 0 || bottom > innerHeight) {
      this.one(".play").scrollIntoView();
    }
  }

  writeAddress() {
    const place = `#${this.root.dataset.prefix}move=${this.move}${this.showsBetter ? "&better" : ""}`;
    if (this.move || location.hash) history.replaceState(null, "", place);
  }
}

const KEYS = {
  home: "first",
  arrowleft: "previous",
  arrowright: "next",
  end: "last",
  m: "mistake",
  b: "better",
  h: "hands",
};
const viewers = new Map();
let current = null;

// A mail program may put a full stop or a bracket after a link, so the end is not checked.
function readAddress(address) {
  const hash = new URL(address).hash;
  const root =
    document.getElementById(hash.match(/^#(game-\d+)/)?.[1]) ??
    document.querySelector(".game[data-prefix='']");
  const left = current?.root;
  for (const game of document.querySelectorAll(".game")) game.classList.toggle("open", game === root);
  if (root && !viewers.has(root)) viewers.set(root, new Viewer(root));
  current = viewers.get(root);
  if (current) {
    current.go(Number(hash.match(/move=(\d+)/)?.[1] ?? 0), hash.includes("&better"));
    current.writeAddress();
    if (current.move) current.bringIntoView();
    else if (root !== left) scrollTo(0, 0);
  } else if (left) {
    document.querySelector(`.report a[href^="#${left.id}&"]`)?.scrollIntoView({ block: "center" });
  }
}

document.body.classList.add("has-scripts");
for (const link of document.querySelectorAll("[data-address]")) {
  link.setAttribute("href", link.dataset.address);
  // A link to the turn that is already shown changes no address.
  link.addEventListener("click", () => current?.bringIntoView());
}
addEventListener("keydown", (event) => {
  const action = current?.actions[KEYS[event.key.toLowerCase()]];
  if (!action || event.target.closest("select") || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
// Only once a key or the slider is let go, since browsers refuse an address that changes too often.
for (const type of ["click", "keyup", "change"]) {
  addEventListener(type, ({ target }) => target.closest?.("a") || current?.writeAddress());
}
addEventListener("hashchange", ({ newURL }) => readAddress(newURL));
readAddress(location.href);
