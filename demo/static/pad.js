// The pad, the choice of variant, and the answer.

import { Surface } from "./canvas.js";
import { Refusal, address, ask, catalogue, factsOf, latest, make, on, state, update } from "./shared.js";

const MOST_BYTES = 50e6;
const WHILE_MOVING_MS = 100; // Between readings while the pen is down.

export function mount(panel) {
  const find = (id) => panel.querySelector(`#${id}`);
  let photo = null; // { load, name, found }: read in place of strokes. `load` gives its file.
  let covered = null; // What a photo, or a stroke on a photo, has replaced: for Undo.
  let timer = null;

  const surface = new Surface(find("sketch"), (phase) => {
    if (phase === "start" && photo) {
      covered = { photo, picture: surface.picture, strokes: [] };
      photo = surface.picture = null;
    }
    surface.boxes = [];
    find("answer").ariaBusy = true; // A screen reader waits for the finished stroke's answer.
    if (phase === "end") read();
    else timer ??= setTimeout(read, WHILE_MOVING_MS);
  });

  function say(answer, note = "", isDigits = false) {
    find("answer").textContent = answer;
    find("answer").className = !isDigits ? "words" : answer.length > 8 ? "long" : "";
    find("answer").ariaBusy = surface.drawing;
    find("note").textContent = note;
  }

  function show({ reading = null, found = null, inset = 0 }) {
    if (!reading) say("Draw a digit or a number");
    else if (reading.text) say(reading.text, reading.note, true);
    else say(reading.note);
    const boxed = reading?.text && (photo || reading.digits.length > 1) ? reading.digits : [];
    surface.boxes = boxed.map(({ box }) => box.map((edge) => edge - inset));
    surface.paint();
    update({ reading, found });
  }

  async function readPhoto(shown, variant) {
    if (shown.found) return ask("again", { variant, found: shown.found });
    const file = await shown.load();
    if (file.size > MOST_BYTES) throw new Refusal(`${shown.name} is over the limit of 50 MB.`);
    const answer = await ask(`photo?${new URLSearchParams({ variant, name: shown.name })}`, file);
    const image = make("img", { src: answer.picture.address });
    await image.decode();
    shown.found = answer.found;
    if (shown === photo) surface.picture = { image, width: answer.picture.width };
    return answer;
  }

  const isEmpty = () => !photo && !surface.strokes.length;

  const readLatest = latest(
    async (outdated) => {
      if (isEmpty()) return;
      const { variant } = state;
      const answer = await (photo ? readPhoto(photo, variant) : ask("strokes", { variant, strokes: surface.strokes }));
      if (!outdated() || surface.drawing) show(answer);
    },
    (error) => {
      if (error instanceof Refusal && photo) restore();
      update({ reading: null, found: null });
      say(error instanceof Refusal ? "That could not be read" : "No answer yet", error.message);
    },
  );

  function read() {
    timer = clearTimeout(timer);
    if (isEmpty()) show({});
    readLatest();
  }

  function restore() {
    photo = covered?.photo ?? null;
    Object.assign(surface, { picture: covered?.picture ?? null, strokes: covered?.strokes ?? [], boxes: [] });
    covered = null;
    surface.paint();
  }

  function place(name, load) {
    covered = { photo, picture: surface.picture, strokes: surface.strokes };
    photo = { name, load };
    Object.assign(surface, { picture: null, strokes: [], boxes: [] });
    say("Reading");
    read();
  }

  const placeFile = (file) => file && place(file.name, () => file);
  const placeExample = (kind, index) =>
    place("The example", async () => (await fetch(address(`example/${kind}/${index}`))).blob());

  find("clear").onclick = () => {
    covered = null;
    restore();
    read();
  };
  find("undo").onclick = () => {
    surface.strokes.pop();
    if (!surface.strokes.length) restore();
    surface.boxes = [];
    surface.paint();
    read();
  };
  for (const button of panel.querySelectorAll("[data-example]")) {
    let clicks = 0;
    button.onclick = () => placeExample(button.dataset.example, clicks++);
  }
  on("testImage", () => {
    placeExample("test", state.testImage);
    find("sketch").scrollIntoView({ block: "nearest" });
  });

  for (const id of ["upload", "camera"]) {
    find(id).onclick = () => {
      find("file").removeAttribute("capture");
      if (id === "camera") find("file").setAttribute("capture", "environment");
      find("file").click();
    };
  }
  find("file").onchange = ({ target }) => {
    placeFile(target.files[0]);
    target.value = "";
  };
  document.addEventListener("paste", (event) => placeFile(event.clipboardData.files[0]));
  panel.addEventListener("dragover", (event) => event.preventDefault());
  panel.addEventListener("drop", (event) => {
    event.preventDefault();
    placeFile(event.dataTransfer.files[0]);
  });

  function showVariant() {
    const { year, summary } = factsOf(state.variant);
    find("variant").value = state.variant;
    find("summary").textContent = year ? `${year}. ${summary}` : summary;
    read();
  }

  find("variant").append(...catalogue.variants.map(({ name }) => make("option", { value: name }, name)));
  find("variant").onchange = ({ target }) => update({ variant: target.value });
  on("variant", () => {
    showVariant();
    const link = new URL(location);
    link.searchParams.set("variant", state.variant);
    history.replaceState(history.state, "", link);
  });
  showVariant();
  // This opens the connection and warms both ends, so that the first stroke is as quick as the rest.
  ask("strokes", { variant: state.variant, strokes: [[[9, 9], [9, 99]]] }).catch(() => {});
}
