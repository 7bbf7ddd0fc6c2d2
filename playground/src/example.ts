/** A bundled puzzle, as `scripts/gallery.ts` lists it. */
export interface Example {
  file: string;
  title: string;
  kind: "counting" | "clues" | "logic" | "moves";
  text: string;
}
