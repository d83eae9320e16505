import { refusal } from "./refusal";

/** The most that one call carries, and about the most output that waits here for the host. */
export const MAX_PART_BYTES = 1 << 20;

const WAIT_MS = 20_000;
const LAST_WORDS_LENGTH = 2000;
const EXIT_STALE_IMAGE = 4;

/**
 * The guest's standard streams. Input comes in numbered parts, and output is kept until the host asks for what follows
 * it. So the host can repeat any call whose answer it lost.
 */
export class GuestStream {
  readonly #stdin: WritableStreamDefaultWriter<Uint8Array>;
  #partsSent = 0;
  #lastWrite: Promise<void> = Promise.resolve();

  readonly #chunks: Uint8Array[] = [];
  #confirmed = 0;
  #produced = 0;
  #ending?: { code: string; lastWords: string };
  #change = Promise.withResolvers<void>();

  constructor(process: ExecProcess) {
    const { stdin, stdout, stderr } = process;
    if (!stdin || !stdout || !stderr) throw new Error("The platform gave the guest no standard streams.");
    this.#stdin = stdin.getWriter();
    void Promise.allSettled([this.#collect(stdout), lastWords(stderr), process.exitCode]).then(([, words, exit]) => {
      this.#ending = {
        code: exit.status === "fulfilled" && exit.value === EXIT_STALE_IMAGE ? "stale_image" : "gone",
        lastWords: (words.status === "fulfilled" && words.value) || "Its container has stopped",
      };
      this.#announceChange();
    });
  }

  async send(index: number, part: ArrayBuffer): Promise<Response> {
    if (index > this.#partsSent) return refusal(409, "out_of_order", "An earlier part is missing.");
    if (index === this.#partsSent) {
      this.#partsSent++;
      this.#lastWrite = this.#stdin.write(new Uint8Array(part));
    }
    try {
      await this.#lastWrite;
      return new Response(null, { status: 204 });
    } catch {
      await this.#waitAWhileFor(() => this.#ending !== undefined);
      return this.#gone();
    }
  }

  /** Waits a while for output from an offset on, and answers with what there is, which may be nothing. */
  async receive(offset: number): Promise<Response> {
    if (offset <= this.#produced) {
      this.#confirm(offset);
      await this.#waitAWhileFor(() => this.#produced > offset || this.#ending !== undefined);
    }
    if (offset !== this.#confirmed) return refusal(409, "out_of_order", "No output starts at that offset.");
    if (this.#ending && offset === this.#produced) return this.#gone();
    return new Response(new Blob(this.#chunks).slice(0, MAX_PART_BYTES), {
      headers: { "Content-Type": "application/octet-stream", "Cache-Control": "no-store" },
    });
  }

  async #collect(stdout: ReadableStream<Uint8Array>): Promise<void> {
    for await (const chunk of stdout) {
      this.#chunks.push(chunk);
      this.#produced += chunk.length;
      this.#announceChange();
      while (this.#produced - this.#confirmed >= MAX_PART_BYTES) await this.#change.promise;
    }
  }

  #confirm(offset: number): void {
    for (let chunk = this.#chunks[0]; chunk && this.#confirmed < offset; chunk = this.#chunks[0]) {
      const count = Math.min(chunk.length, offset - this.#confirmed);
      if (count === chunk.length) this.#chunks.shift();
      else this.#chunks[0] = chunk.subarray(count);
      this.#confirmed += count;
    }
    this.#announceChange();
  }

  #announceChange(): void {
    this.#change.resolve();
    this.#change = Promise.withResolvers();
  }

  async #waitAWhileFor(condition: () => boolean): Promise<void> {
    let waiting = true;
    const timer = setTimeout(() => {
      waiting = false;
      this.#announceChange();
    }, WAIT_MS);
    while (waiting && !condition()) await this.#change.promise;
    clearTimeout(timer);
  }

  #gone(): Response {
    return refusal(410, this.#ending?.code ?? "gone", this.#ending?.lastWords ?? "The guest stopped reading");
  }
}

async function lastWords(stderr: ReadableStream<Uint8Array>): Promise<string> {
  let words = "";
  for await (const text of stderr.pipeThrough(new TextDecoderStream())) {
    words = (words + text).slice(-LAST_WORDS_LENGTH);
  }
  return words.trim();
}
