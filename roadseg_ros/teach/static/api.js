// Talks to the server. Addresses are relative, so that they keep the token.

const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");

async function ask(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("roadseg teach does not answer: is it still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function post(path, fields, keepalive = false) {
  const body = JSON.stringify({ tab, ...fields });
  return ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body, keepalive });
}

export async function getState() {
  return (await ask("state")).json();
}

// Null if a live stream has no new frame.
export async function getView(fields) {
  const response = await post("view", fields);
  if (response.status === 204) return null;
  const bitmap = await createImageBitmap(await response.blob());
  return { bitmap, ...JSON.parse(response.headers.get("X-Facts")) };
}

// Sent at once and kept alive, so that it arrives even if the tab is closed the next moment.
export async function edit(action, fields) {
  return (await post(action, fields, true)).json();
}
