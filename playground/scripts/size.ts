// For the benchmark: prints the bytes of all that was built, with each file compressed as a server would send it.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";

const entries = readdirSync("dist", { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
const files = entries.map(({ parentPath, name }) => readFileSync(join(parentPath, name)));
const total = (compress: (file: Buffer) => Buffer): number => files.reduce((sum, it) => sum + compress(it).length, 0);
console.log(JSON.stringify({ brotli: total(brotliCompressSync), gzip: total((file) => gzipSync(file, { level: 9 })) }));
