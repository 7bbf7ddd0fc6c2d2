// A link holds a `Work` after its `#`, which no server sees: JSON, in gzip, in base64url. Gzip's checksum tells when
// a link has been cut short.

import * as v from "valibot";
import { Work } from "./work";

const PREFIX = "#program=";

export async function linkTo(work: Work): Promise<string> {
  const packed = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return new URL(PREFIX + code.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location.href).href;
}

/** Takes the program out of the page's address, so that a reload gives what has been typed since. */
export async function takeLinked(): Promise<Work | undefined> {
  if (!location.hash.startsWith(PREFIX)) return undefined;
  const code = location.hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(code), (character) => character.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const work = v.parse(Work, await new Response(unpacked).json());
  history.replaceState(null, "", location.pathname + location.search);
  return work;
}
