// The page's end of a worker. Nothing can interrupt a worker that is computing, so stopping one means ending it.

import { course, library, workerAddress } from "./embedded.ts";
import type { Answer, Files, FromWorker, Given, Kind, Problem, Progress } from "./protocol.ts";

/** The request was given up, by the user or for a newer one. */
export class Stopped extends Error {}

/** The library said no, in words for the user. */
export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.text);
  }
}

interface Pending {
  resolve(answer: unknown, files: Files): void;
  reject(error: Error): void;
  onProgress?(news: unknown): void;
}

export class Runner {
  #worker?: Promise<Worker>;
  #pending: Pending[] = [];

  get isBusy(): boolean {
    return this.#pending.length > 0;
  }

  ask<K extends Kind>(kind: K, given: Given<K>, onProgress?: (news: Progress<K>) => void): Promise<Answer<K>> {
    this.#worker ??= this.#start(this.#pending);
    return new Promise((resolve, reject) => {
      const finish = (answer: Answer<K>, files: Files) => {
        given.files?.clear();
        for (const [path, bytes] of files) given.files?.set(path, bytes);
        resolve(answer);
      };
      this.#pending.push({ resolve: finish, reject, onProgress });
      this.#worker?.then((worker) => worker.postMessage({ kind, ...given }), reject);
    });
  }

  /** Ends the worker, which also frees its memory. The next request starts another. */
  stop(reason: Error = new Stopped()): void {
    for (const request of this.#pending.splice(0)) request.reject(reason);
    this.#worker?.then((worker) => worker.terminate());
    // The old worker keeps the old list, so a message that is already on its way answers nothing.
    [this.#worker, this.#pending] = [undefined, []];
  }

  async #start(pending: Pending[]): Promise<Worker> {
    const module = await library;
    const worker = new Worker(workerAddress);
    const receive = (message: FromWorker) => {
      if (pending.length === 0) return;
      if ("progress" in message) for (const news of message.progress) pending[0]?.onProgress?.(news);
      else if ("answer" in message) pending.shift()?.resolve(message.answer, message.files);
      else if ("refusal" in message) pending.shift()?.reject(new Refusal(message.refusal));
      else
        this.stop(new Error(`The browser could not go on, probably for lack of memory or stack (${message.crash}).`));
    };
    worker.addEventListener("message", ({ data }) => receive(data));
    worker.addEventListener("error", () => pending.length > 0 && this.stop(new Error("A worker could not start.")));
    worker.postMessage(module);
    return worker;
  }
}

/** For the requests that are answered at once and run no user's code. */
export const quick = new Runner();

export const randomSeed = (): number => Math.floor(Math.random() * 1e6);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** It takes an interpreter to find out, so the page asks once. */
export const about = quick.ask("about", { rules: course });
