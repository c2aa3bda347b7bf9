// The page in headless Chromium. It needs page/pkg, and a debug build of the `cairn` command.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const server = createServer(({ url }, response) =>
  readFile(`page${new URL(url, "http://localhost").pathname}`).then(
    (file) => response.writeHead(200, { "content-type": types[extname(url)] }).end(file),
    () => response.writeHead(404).end(),
  ),
);
await once(server.listen(0, "127.0.0.1"), "listening");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  chromiumSandbox: process.getuid() !== 0,
});
after(async () => {
  await browser.close();
  server.close();
});

for (const scene of ["wrecking_ball_3d", "machines_2d"]) {
  test(`${scene} moves on the canvas, with the hash of the native command`, async () => {
    const page = await browser.newPage({ viewport: { width: 900, height: 720 } });
    page.setDefaultTimeout(120_000);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    const picture = async () => (await page.locator("canvas").screenshot()).toString("base64");
    const reachStep = (step) =>
      page.waitForFunction((step) => /\d+/.exec(document.getElementById("status").textContent)?.[0] >= step, step);

    await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
    await page.selectOption("select", scene);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    const first = await picture();
    await reachStep(Number(/\d+/.exec(await page.textContent("#status"))[0]) + 60);
    await page.click("#pause");
    await page.screenshot({ path: `../../target/web-${scene}.png` });
    assert.ok((await picture()) !== first, "the picture has not changed");

    const [, steps, hash] = /^Step (\d+), hash (\w+)$/.exec(await page.textContent("#status"));
    const native = execFileSync("../../target/debug/cairn", ["run", `../../scenes/${scene}.json`, "--steps", steps, "--json"]);
    assert.equal(hash, JSON.parse(native).hash);
    assert.deepEqual(errors, []);
    await page.close();
  });
}
