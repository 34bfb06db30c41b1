// Bundles the sources into service/web/, or into the folder given. `./run web` calls it.

import { copyFile, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = dirname(fileURLToPath(import.meta.url));
const out = resolve(process.argv[2] ?? join(here, "../service/web"));

/** Each has its own folder, which is emptied first. `copies` maps a name in that folder to its source. */
const BUNDLES = [{ folder: "client", entries: { arbitre: "typescript/index.ts" } }];

for (const { folder, entries, copies = {}, options = {} } of BUNDLES) {
  const outdir = join(out, folder);
  const { metafile, outputFiles } = await build({
    absWorkingDir: here,
    entryPoints: entries,
    outdir,
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    lineLimit: 500,
    legalComments: "none",
    banner: { js: "// Arbitre, Apache-2.0. Built from clients/ by ./run web. Bundled libraries: see NOTICES.txt." },
    metafile: true,
    write: false,
    ...options,
  });
  await rm(outdir, { recursive: true, force: true });
  for (const { path, contents } of outputFiles) await writeFile(await withFolder(path), contents);
  for (const [name, source] of Object.entries(copies)) {
    await copyFile(join(here, source), await withFolder(join(outdir, name)));
  }
  await writeFile(join(outdir, "NOTICES.txt"), await notices(Object.keys(metafile.inputs)));
}

async function withFolder(path) {
  await mkdir(dirname(path), { recursive: true });
  return path;
}

/** The licence of every package that a bundle draws on. */
async function notices(inputs) {
  const packages = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const texts = [...packages].sort().map(async (path) => {
    const home = join(here, path);
    const { name, version } = JSON.parse(await readFile(join(home, "package.json"), "utf8"));
    const licence = (await readdir(home)).sort().find((file) => /^(licen[cs]e|copying)/i.test(file));
    if (!licence) throw new Error(`${name} has no licence file to ship with the bundle.`);
    return `${name} ${version}\n\n${(await readFile(join(home, licence), "utf8")).replaceAll("\r", "").trim()}\n`;
  });
  return (await Promise.all(texts)).join(`\n${"-".repeat(80)}\n\n`);
}
