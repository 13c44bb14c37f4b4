// Bundles the page into one file with its code and styles inline. The argument, if any, is where to write it.
import { readFile, rename, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

async function bundled(entry) {
  const options = { bundle: true, minify: true, write: false, target: "es2022", legalComments: "eof" };
  const { outputFiles } = await build({ ...options, entryPoints: [path(entry)] });
  return outputFiles[0].text;
}

const [template, style, script] = await Promise.all([
  readFile(path("src/page.html"), "utf8"),
  bundled("src/page.css"),
  bundled("src/main.ts"),
]);
// Given as functions, since "$&" in a replacement string has a meaning.
const page = template
  .replace("<!--style-->", () => `<style>${style}</style>`)
  .replace("<!--script-->", () => `<script>${script}</script>`)
  .replaceAll("\r\n", "\n"); // A browser hashes the script, for the page's policy, with its line ends changed so.
// Replaced in one step, since a server may be reading it.
const target = process.argv[2] ?? path("../scenewright/formats/viewer.html");
await writeFile(`${target}.${process.pid}`, page);
await rename(`${target}.${process.pid}`, target);
