// The targets, the samples and the histogram. Names are users' text, and are only ever set as text.

export const byId = (id) => document.getElementById(id);

export function drawTargets(names, colors, chosen, choose) {
  const key = JSON.stringify([names, chosen]);
  if (byId("targets").dataset.key === key) return;
  byId("targets").dataset.key = key;
  const buttons = names.map((name, place) => {
    const button = document.createElement("button");
    button.append(document.createElement("i"), name);
    button.style.setProperty("--color", colors[place]);
    button.setAttribute("aria-pressed", name === chosen);
    button.addEventListener("click", () => choose(name));
    return button;
  });
  byId("targets").replaceChildren(...buttons);
  byId("target-name").textContent = byId("histogram-target").textContent = chosen;
}

// Newest first. Items that stay are left alone, so that they neither reload nor lose the focus.
export function drawSamples(samples, { remove, visit }) {
  const list = byId("samples");
  const leaving = new Map([...list.children].map((item) => [item.dataset.key, item]));
  let older = null;
  for (const sample of samples) {
    const item = leaving.get(sample.key) ?? list.insertBefore(sampleItem(sample, remove), older);
    leaving.delete(sample.key);
    const isPlaced = visit !== null && sample.index !== null;
    item.classList.toggle("is-placed", isPlaced);
    item.querySelector("img").onclick = isPlaced ? () => visit(sample.index) : null;
    older = item;
  }
  for (const item of leaving.values()) item.remove();
  byId("sample-count").textContent = samples.length || "";
}

export function drawHistogram(target, revision) {
  const address = `api/histogram?${new URLSearchParams({ target, revision })}`;
  if (byId("histogram").getAttribute("src") !== address) byId("histogram").src = address;
}

function sampleItem({ id, key, positive, target }, remove) {
  const item = byId("sample").content.firstElementChild.cloneNode(true);
  item.dataset.key = key;
  item.className = positive ? "is-positive" : "is-negative";
  item.querySelector("img").src = `api/thumbnail/${id}?${key}`;
  item.querySelector("span").textContent = item.title = positive ? target : `not ${target}`;
  item.querySelector("button").addEventListener("click", () => remove(id));
  return item;
}
