// Starts the page, and shows the view that the address names.

import { type Icon, icon } from "#shared/dom.js";
import { Desk } from "./class/view.ts";
import { Copy } from "./copy.ts";
import { acceptDrops } from "./drops.ts";
import { byId, notify, onClick } from "./elements.ts";
import { course } from "./embedded.ts";
import { setUpHelp } from "./help.ts";
import { Play } from "./play/view.ts";
import { about, messageOf, quick } from "./runner.ts";
import { keep, recall } from "./storage.ts";
import { Workspace } from "./workspace.ts";
import { openFiles } from "./write/files.ts";
import { setUpWrite } from "./write/view.ts";

function followAddress(): void {
  const links = [...byId("views").querySelectorAll("a")];
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    byId(`${link.hash.slice(1)}-view`).hidden = link !== current;
  }
  document.querySelector("main")?.scrollTo(0, 0);
}

function setUpTheme(): void {
  const root = document.documentElement;
  root.className = recall("theme", "") ?? "";
  onClick("theme", () => {
    root.className = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
    keep("theme", root.className);
  });
}

const DOWNLOAD_IT = "download this file from your course site, and open it from your computer.";

const game = quick.ask("game", { game: course.game });
const workspace = new Workspace();

for (const element of document.querySelectorAll<HTMLElement>("[data-icon]")) {
  element.prepend(icon(element.dataset.icon as Icon));
}
byId("title").textContent = course.title;
setUpTheme();
addEventListener("hashchange", followAddress);
followAddress();
setUpWrite(workspace, about, game);
const [desk, copy] = [new Desk(), about.then((facts) => new Copy(facts))];
acceptDrops(async (files) => {
  const paths = files.map(([path]) => path);
  const isDownload =
    paths.some((path) => /^[^/]*\.zip$/i.test(path)) ||
    (paths.length > 1 && (await quick.ask("has_students", { paths })));
  if (location.hash === "#copy" && !isDownload) return (await copy).open(files);
  if (isDownload) location.hash = "#class";
  await (location.hash === "#class" ? desk.take(files) : openFiles(workspace, files));
});

Promise.all([about, game]).then(
  ([facts, board]) => {
    byId("welcome-game").textContent = `${board.title}: ${board.lines[0].length} in a line, in any direction`;
    setUpHelp(facts);
    new Play(workspace, board);
    if (self !== top)
      notify(`In a frame, Save may do nothing and your work may not be kept. To be safe, ${DOWNLOAD_IT}`);
  },
  (error) => notify(`Programs cannot run here: ${DOWNLOAD_IT} If you have, use a newer browser. (${messageOf(error)})`),
);
