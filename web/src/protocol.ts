// What the page asks of a worker, and what it hears back. The build declares the library's types from the Rust ones.

import type { Answers, Request, Response } from "#binding";

export type * from "#binding";

/** Texts by file name. */
export type Texts = Record<string, string>;

export type Kind = Request["kind"];
/** Contents by path. */
export type Files = Map<string, Uint8Array<ArrayBuffer>>;
/** What goes beside the JSON. Once there is an answer, the `files` are as the request has left them. */
type Attachments = { bytes?: Uint8Array; files?: Files };

export type Given<K extends Kind> = Omit<Extract<Request, { kind: K }>, "kind"> & Attachments;
export type Answer<K extends Kind> = Answers[K][0];
export type Progress<K extends Kind> = Answers[K] extends [unknown, infer News] ? News : never;

/** The first message to a worker is the module. It answers the requests that follow in order. */
export type ToWorker = WebAssembly.Module | ({ kind: Kind } & Attachments);
export type FromWorker = (Response & { files: Files }) | { progress: unknown[] } | { crash: string };
