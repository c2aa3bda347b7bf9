// Plays the chosen scene in real time.
import init, { Player, scene_names } from "./pkg/cairn_web.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const choice = /** @type {HTMLSelectElement} */ (document.querySelector("select"));
const [restart, pause, status] = ["restart", "pause", "status"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);

await init().catch((/** @type {unknown} */ error) => {
  status.textContent = `Cairn did not load: ${error}`;
  throw error;
});
choice.append(...scene_names().map((name) => new Option(name)));
choice.value = "wrecking_ball_3d";

/** @returns {Player} */
const load = () => new Player(choice.value, canvas.width, canvas.height);
let player = load();
let isPaused = false;
let lastTime = performance.now();

choice.onchange = restart.onclick = () => {
  player.free();
  player = load();
};
pause.onclick = () => {
  isPaused = !isPaused;
  pause.textContent = isPaused ? "Play" : "Pause";
};

/** @returns {void} */
function frame() {
  const time = performance.now();
  player.advance(isPaused ? 0 : (time - lastTime) / 1000);
  lastTime = time;
  context.putImageData(new ImageData(new Uint8ClampedArray(player.pixels()), canvas.width), 0, 0);
  status.textContent = `Step ${player.step_count()}, hash ${player.hash()}`;
  requestAnimationFrame(frame);
}
frame();
