import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";

const CHUNK_BYTES = 65_535;
const TYPES: Record<string, string> = { ".txt": "text/plain", ".json": "application/json", ".png": "image/png" };

/** The events of the server's file stream. Like the real one, it loses bytes from any file that it takes for text. */
export function* fileEvents(path: string): Generator<object> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    yield { type: "error", error: `File not found: ${path}` };
    return;
  }
  const mimeType = TYPES[extname(path)] ?? execFileSync("file", ["--brief", "--mime-type", path]).toString().trim();
  const isBinary = !/^(text\/.*|application\/json|inode\/x-empty)$/.test(mimeType);
  const bytes = readFileSync(path);
  yield { type: "metadata", mimeType, size: bytes.length, isBinary, encoding: isBinary ? "base64" : "utf-8" };
  const decoder = new TextDecoder();
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    const chunk = bytes.subarray(start, start + CHUNK_BYTES);
    const stream = start + CHUNK_BYTES < bytes.length;
    yield { type: "chunk", data: isBinary ? chunk.toString("base64") : decoder.decode(chunk, { stream }) };
  }
  yield { type: "complete", bytesRead: bytes.length };
}
