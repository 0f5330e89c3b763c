// The Write view: joins the editor, the prompt, the board, Check and Match.

import { BoardView, type Scene } from "#shared/board.js";
import { byId, onClick, onSubmit, showText } from "../elements.ts";
import type { About, GameFacts } from "../protocol.ts";
import { messageOf } from "../runner.ts";
import { completionFrom } from "../scheme/editing.ts";
import type { SourceFile, Workspace } from "../workspace.ts";
import { Check } from "./check.ts";
import type { Editor } from "./editor.ts";
import { addSkeleton, setUpFiles } from "./files.ts";
import { Match } from "./match.ts";
import { Prompt } from "./prompt.ts";
import { Proofreader } from "./proofreader.ts";

/** What the parts of the view may ask of each other. */
export interface Desk {
  workspace: Workspace;
  editor: Editor;
  game: Promise<GameFacts>;
  showFollowed(scene: Followed | undefined): void;
  /** Its position takes the board until the prompt is used or the panel is changed. */
  showFinding(cells: number[] | undefined): void;
  /** Puts calls at the prompt, or makes them at once. */
  offerCalls(file: SourceFile | undefined, calls: string, manner?: "at once"): void;
  check(file?: SourceFile): void;
  /** Something has started or finished running. */
  onActivity(): void;
}

const SAMPLE_WIN = { cells: [1, 23, 22, 13, 38, 52, 43, 27, 64], line: [1, 22, 43, 64] };

const PANELS = ["game", "check", "match"] as const;

export interface Followed extends Scene {
  title: string;
  caveat?: string;
}

/** What is beside the editor. */
interface Side {
  panel: (typeof PANELS)[number];
  followed?: Followed;
  finding?: number[];
}

const NO_GAME: Followed = { title: "The board follows the moves made at the prompt.", cells: [] };

async function drawSide({ panel, followed, finding }: Side, board: BoardView, game: Promise<GameFacts>): Promise<void> {
  byId("side").dataset.panel = panel;
  for (const name of PANELS) byId(`show-${name}`).ariaPressed = `${name === panel}`;
  const scene: Followed = finding ? { title: "The finding's position", cells: finding } : (followed ?? NO_GAME);
  showText("followed-title", scene.title);
  showText("followed-caveat", scene.caveat ?? "");
  board.show(await game, scene);
}

function setUpWelcome(workspace: Workspace, editor: Editor, game: Promise<GameFacts>): void {
  const board = new BoardView();
  byId("welcome-board").append(board.element);
  game.then((layout) => board.show(layout, layout.name === "qubic" ? SAMPLE_WIN : { cells: [] }));
  workspace.watchNames(() => {
    byId("welcome").hidden = workspace.files.length > 0;
    byId("desk").hidden = workspace.files.length === 0;
  });
  onSubmit("welcome-form", async () => {
    try {
      await addSkeleton(workspace, byId("initials", HTMLInputElement).value.trim());
      editor.focus();
    } catch (error) {
      byId("initials-problem").textContent = messageOf(error);
    }
  });
}

/** The bar between the editor and the prompt. */
function setUpDivider(): void {
  const [divider, column] = [byId("divider"), byId("column")];
  const moveTo = (percent: number) => {
    divider.ariaValueNow = `${Math.round(Math.max(15, Math.min(percent, 85)))}`;
    column.style.setProperty("--editor-share", `${divider.ariaValueNow}%`);
  };
  divider.addEventListener("pointerdown", ({ pointerId }) => divider.setPointerCapture(pointerId));
  divider.addEventListener("pointermove", ({ pointerId, clientY }) => {
    const { top, height } = column.getBoundingClientRect();
    if (divider.hasPointerCapture(pointerId)) moveTo((100 * (clientY - top)) / height);
  });
  divider.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowUp" || key === "ArrowDown") moveTo(Number(divider.ariaValueNow) + (key === "ArrowUp" ? -5 : 5));
  });
}

function setUpShortcuts(): void {
  const isApple = /Mac|iP/.test(navigator.platform);
  const press = (event: KeyboardEvent) => {
    const { key, target, metaKey, ctrlKey, altKey, shiftKey } = event;
    if (!(isApple ? metaKey : ctrlKey) || altKey || shiftKey) return;
    if (byId("desk").offsetParent === null || document.querySelector("dialog[open]")) return;
    // R is DrRacket's key for Run. Outside the editor and the prompt it still reloads the page.
    const r = byId("column").contains(target as Node) ? "run" : undefined;
    const control = { Enter: "run", r, s: "save", o: "open", b: "stop" }[key];
    if (!control) return;
    event.preventDefault();
    event.stopPropagation();
    byId(control).click();
  };
  addEventListener("keydown", press, { capture: true });
}

export function setUpWrite(workspace: Workspace, about: Promise<About>, game: Promise<GameFacts>): void {
  const board = new BoardView();
  byId("followed").append(board.element);
  const completion = completionFrom(about, workspace);
  const { editor } = new Proofreader(workspace, completion);
  let side: Side = { panel: "game" };
  const change = (part: Partial<Side>) => {
    side = { ...side, ...part };
    drawSide(side, board, game);
  };
  const showPanel = (panel: Side["panel"]) => {
    change({ panel, finding: undefined });
    byId("side").scrollIntoView({ block: "nearest" });
  };
  const desk: Desk = {
    workspace,
    editor,
    game,
    showFollowed: (followed) => change({ followed, finding: undefined }),
    showFinding: (finding) => change({ finding }),
    offerCalls: (file, calls, manner) => prompt.offer(file, calls, manner),
    check(file) {
      showPanel("check");
      check.start(file?.name);
    },
    onActivity() {
      stop.disabled = !jobs.some((job) => job.isBusy);
    },
  };
  const [prompt, check] = [new Prompt(desk, completion, about), new Check(desk)];
  const jobs = [prompt, check.job, new Match(desk).job];

  const run = async (others: string[] = []) => {
    if (workspace.current) await prompt.run([...others, workspace.current.name]);
  };
  const stop = onClick("stop", () => {
    for (const job of jobs) job.stop();
    prompt.focus();
  });
  onClick("run", () => run());
  const runAll = onClick("run-all", () =>
    run(workspace.files.filter((file) => file !== workspace.current).map(({ name }) => name)),
  );
  workspace.watchNames(() => {
    runAll.hidden = workspace.files.length < 2;
    // Stop goes out of sight with the last file.
    if (workspace.files.length === 0) for (const job of jobs) job.stop();
  });
  onClick("check", () => desk.check());
  for (const panel of PANELS) onClick(`show-${panel}`, () => showPanel(panel));

  change({});
  setUpFiles(workspace, () => editor.focus());
  setUpWelcome(workspace, editor, game);
  setUpDivider();
  setUpShortcuts();
}
