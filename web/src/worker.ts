// Runs the Rust library, one request at a time.

import init, { serve } from "#binding";
import type { FromWorker, ToWorker } from "./protocol.ts";

/** Progress goes out at once, since the program may never call again. Past this rate it goes in batches. */
const MESSAGES_PER_PERIOD = 200;
const PERIOD_MS = 50;

const send = (message: FromWorker) => postMessage(message);

let held: unknown[] = [];
let period = { start: 0, messages: 0 };

function flush(): void {
  if (held.length > 0) send({ progress: held });
  held = [];
}

function report(news: string): void {
  held.push(JSON.parse(news));
  if (performance.now() - period.start > PERIOD_MS) period = { start: performance.now(), messages: 0 };
  period.messages += 1;
  if (period.messages <= MESSAGES_PER_PERIOD) flush();
}

let started: Promise<unknown> | undefined;

addEventListener("message", async ({ data }: MessageEvent<ToWorker>) => {
  if (data instanceof WebAssembly.Module) {
    started = init({ module_or_path: data });
    return;
  }
  let result: FromWorker;
  try {
    await started;
    const { bytes = new Uint8Array(), files = new Map(), ...request } = data;
    result = { ...JSON.parse(serve(JSON.stringify(request), bytes, files, report)), files };
  } catch (error) {
    result = { crash: String(error) };
  }
  flush();
  send(result);
});
