// Unpacks Foundry's published types into generated/. As a dependency they would bring forty packages, three of them
// from git, for the canvas and the editors, which this module does not touch.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGE = "@league-of-foundry-developers/foundry-vtt-types";
const VERSION = "13.345.1";
const INTEGRITY = "sha512-7lWpbriLGK0gd6XLC/srYCdzAEkhb+YJoU/9ygefBHqq55ce2zKtm8/zFn8zFmZJlwEa2RUUEPqGmKDLU3tmvw==";

const cwd = fileURLToPath(new URL("generated", import.meta.url));
if (!existsSync(join(cwd, VERSION))) {
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd);
  const packed = execFileSync("npm", ["pack", "--json", "--loglevel=error", `${PACKAGE}@${VERSION}`], { cwd });
  const [{ filename, integrity }] = Object.values(JSON.parse(packed));
  if (integrity !== INTEGRITY) throw new Error(`${filename} is not the archive that was pinned.`);
  execFileSync("tar", ["-xzf", filename], { cwd });
  writeFileSync(join(cwd, VERSION), "");
}
