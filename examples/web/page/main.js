// Plays the chosen scene in real time.
import { Painter } from "./painter.js";
import init, { Player, scene_names } from "./pkg/cairn_web.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const choice = /** @type {HTMLSelectElement} */ (document.querySelector("select"));
const [restart, pause, status] = ["restart", "pause", "status"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);

addEventListener("error", ({ message }) => (status.textContent = message));
const painter = new Painter(canvas);
await init();
choice.append(...scene_names().map((name) => new Option(name)));
choice.value = "wrecking_ball_3d";

let player = new Player(choice.value);
let extent = player.extent();
let yaw = 0.5;
let isPaused = false;
let lastTime = performance.now();

choice.onchange = restart.onclick = () => {
  player.free();
  player = new Player(choice.value);
  extent = player.extent();
};
pause.onclick = () => {
  isPaused = !isPaused;
  pause.textContent = isPaused ? "Play" : "Pause";
};
canvas.addEventListener("pointermove", ({ buttons, movementX }) => (yaw -= buttons ? 0.01 * movementX : 0));

/** @returns {void} */
function frame() {
  const time = performance.now();
  player.advance(isPaused ? 0 : (time - lastTime) / 1000);
  lastTime = time;
  painter.paint(extent, player.is_3d() ? [yaw, 0.4] : [0, 0], player.triangles(), player.lines());
  status.textContent = `Step ${player.step_count()}, hash ${player.hash()}`;
  requestAnimationFrame(frame);
}
frame();
