// The page's requests to its server.

async function request(path, options = {}, secret = sessionStorage.bearer) {
  let response;
  try {
    response = await fetch(path, { ...options, headers: { Authorization: `Bearer ${secret}` } });
  } catch (error) {
    throw options.signal?.aborted ? error : new Error("voice-mcp ui has stopped. Run it again for a new link.");
  }
  if (!response.ok) {
    const { error } = await response.json();
    throw new Error(error.message ?? error);
  }
  return response;
}

/** Trades the link's token for a key, which lasts as long as this tab and the windows that it opens. */
export async function signIn() {
  const token = location.hash.slice(1);
  if (token) {
    history.replaceState(null, "", location.pathname + location.search);
    sessionStorage.bearer = await (await request("key", { method: "POST" }, token)).json();
  }
}

/** @param {string} route @param {object} body @returns {Promise<any>} */
export async function post(route, body = {}) {
  return (await request(`api/${route}`, { method: "POST", body: JSON.stringify(body) })).json();
}

/** Yields each line of a stream. @param {string} route @param {AbortSignal} [signal] */
export async function* follow(route, signal) {
  const reader = (await request(`api/${route}`, { signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const value of lines.map((line) => JSON.parse(line))) {
      if (value.error) throw new Error(value.error);
      yield value;
    }
  }
}
