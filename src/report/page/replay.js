// Steps through the game that the address names, as in #game-12.

/**
 * @typedef {{index: number, better_cell: number, had_win: boolean, loses: boolean}} Thrown
 * @typedef {object} Game
 * @property {string[]} names
 * @property {number[]} cells
 * @property {number[]} line
 * @property {string} verdict
 * @property {string | null} fault
 * @property {Thrown | null} thrown
 * @typedef {{shape: Shape, games: Game[]}} Replays
 */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Replays} */
const { shape, games } = JSON.parse(byId("replays").textContent ?? "");
const dialog = /** @type {HTMLDialogElement} */ (byId("replay"));
const view = { number: 1, step: 0, turn: 0.3, timer: 0 };
const current = () => games[view.number - 1];

/** @type {(cell: number) => string} */
function moveText(cell) {
  const { row, column, plane } = placeOf(shape, cell);
  return shape.planes === 1 ? `column ${column}` : `(${row} ${column} ${plane})`;
}

/** @type {(game: Game) => string} */
function thrownText({ thrown, names, cells, fault }) {
  if (!thrown) return shape.planes === 1 || fault ? "" : "The engine proved no losing move in the time that it had.";
  const [played, better] = [cells[thrown.index], thrown.better_cell].map(moveText);
  return `Thrown away at move ${thrown.index + 1}: ${names[thrown.index % 2]} played ${played}, which ` +
    `${thrown.loses ? "loses" : "does not win"}, where ${better} ${thrown.had_win ? "wins" : "does not lose"}.`;
}

/** @type {(game: Game, step: number) => string} */
function statusText({ names, cells, verdict }, step) {
  if (step === cells.length) return verdict;
  return step === 0 ? `${names[0]} starts.` : `${step}. ${names[(step - 1) % 2]} plays ${moveText(cells[step - 1])}`;
}

function draw() {
  const game = current();
  const over = view.step === game.cells.length;
  const cells = game.cells.slice(0, view.step);
  const highlights = new Map(cells.slice(-1).map((cell) => [cell, "last"]));
  if (game.thrown?.index === view.step - 1) {
    highlights.set(cells[view.step - 1], "mistake").set(game.thrown.better_cell, "better");
  }
  drawBoard(byId("board"), shape, view.turn, { cells, line: over ? game.line : [], highlights });
  byId("status").textContent = statusText(game, view.step);
  byId("status").className = over ? "over" : "";
  byId("fault").textContent = over ? game.fault : "";
  byId("moves").querySelectorAll("button").forEach((button, index) => {
    button.classList.toggle("later", index >= view.step);
    button.setAttribute("aria-current", index === view.step - 1 ? "step" : "false");
  });
}

function pause() {
  clearInterval(view.timer);
  view.timer = 0;
}

/** @type {(step: number) => void} */
function goTo(step) {
  pause();
  view.step = Math.max(0, Math.min(step, current().cells.length));
  draw();
}

function playOrPause() {
  if (view.timer) return pause();
  if (view.step === current().cells.length) goTo(0);
  view.timer = setInterval(() => {
    if (view.step === current().cells.length) return pause();
    view.step += 1;
    draw();
  }, 700);
}

/** @type {(angle: number) => void} */
function turnBy(angle) {
  view.turn += angle;
  draw();
}

/** @type {(offset: number) => void} */
function changeGame(offset) {
  if (games[view.number + offset - 1]) location.replace(`#game-${view.number + offset}`);
}

/** @type {(action: () => void, ...content: (Node | string)[]) => HTMLButtonElement} */
function button(action, ...content) {
  const element = document.createElement("button");
  element.append(...content);
  element.addEventListener("click", action);
  return element;
}

/** @type {(cell: number, index: number) => HTMLElement} */
function moveItem(cell, index) {
  const item = document.createElement("li");
  const jump = item.appendChild(button(() => goTo(index + 1), `${index + 1}. ${moveText(cell)}`));
  jump.classList.add(`side${index % 2}`);
  jump.classList.toggle("mistake", current().thrown?.index === index);
  return item;
}

function followAddress() {
  const number = Number(/^#game-(\d+)$/.exec(location.hash)?.[1]);
  if (!games[number - 1]) return dialog.close();
  view.number = number;
  const game = current();
  byId("game-title").textContent = `Game ${number} of ${games.length}`;
  [byId("first").textContent, byId("second").textContent] = game.names;
  byId("thrown").textContent = thrownText(game);
  byId("moves").replaceChildren(...game.cells.map(moveItem));
  goTo(0);
  if (!dialog.open) dialog.showModal();
}

/** @type {{key: string, cap: string, label: string, action: () => void, cubeOnly?: boolean}[]} */
const CONTROLS = [
  { key: "ArrowLeft", cap: "←", label: "back", action: () => goTo(view.step - 1) },
  { key: "ArrowRight", cap: "→", label: "forward", action: () => goTo(view.step + 1) },
  { key: "Home", cap: "Home", label: "start", action: () => goTo(0) },
  { key: "End", cap: "End", label: "end", action: () => goTo(Infinity) },
  { key: " ", cap: "Space", label: "play", action: playOrPause },
  { key: "t", cap: "T", label: "thrown away", action: () => goTo((current().thrown?.index ?? view.step - 1) + 1), cubeOnly: true },
  { key: "a", cap: "A", label: "turn left", action: () => turnBy(-0.1), cubeOnly: true },
  { key: "d", cap: "D", label: "turn right", action: () => turnBy(0.1), cubeOnly: true },
  { key: "p", cap: "P", label: "previous game", action: () => changeGame(-1) },
  { key: "n", cap: "N", label: "next game", action: () => changeGame(1) },
  { key: "Escape", cap: "Esc", label: "close", action: () => dialog.close() },
];
const controls = CONTROLS.filter(({ cubeOnly }) => !cubeOnly || shape.planes > 1);

for (const { cap, label, action } of controls) {
  const kbd = Object.assign(document.createElement("kbd"), { textContent: cap });
  byId("controls").append(button(action, kbd, ` ${label}`));
}

addEventListener("keydown", (event) => {
  const control = controls.find(({ key }) => key.toLowerCase() === event.key.toLowerCase());
  if (!dialog.open || !control || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  control.action();
});

dialog.addEventListener("close", () => {
  if (dialog.open) return;
  pause();
  if (location.hash.startsWith("#game-")) history.replaceState(null, "", "#");
});

addEventListener("hashchange", followAddress);
followAddress();
