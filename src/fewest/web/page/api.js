// Calls to the server. A failure of any kind becomes a Refusal.

/** Its message is meant for the user. That of any other error is not. */
export class Refusal extends Error {}

function away() {
  throw new Refusal("The server does not answer. Nothing is lost: start it again, and go on.");
}

const NOT_ON_THE_PAGE = /\b(time_limit|max_solutions|memory|threads|heuristic|algorithm|option moves|face_order|count)\b/;

/** The server names options as Python does. Advice about those that the page lacks is left out. */
export const inPlainWords = (message) => message?.replace(/ \(see \w+\)/g, "")
  .split(/(?<=\.) (?=[A-Z])/)
  .filter((sentence, at) => !(at && /^(Raise|Lower|Give|Leave|Allow|Use)\b/.test(sentence) && NOT_ON_THE_PAGE.test(sentence)))
  .join(" ")
  .replace(/\b(\w+)='([^']*)'/g, "the $1 $2").replace(/(\w)_(\w)/g, "$1 $2");

const token = new URLSearchParams(location.search).get("token");
const headers = { "Content-Type": "application/json", ...(token && { Authorization: `token ${encodeURIComponent(token)}` }) };

async function send(route, body) {
  const options = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, options).catch(away);
  if (!response.ok) throw new Refusal(inPlainWords((await response.json().catch(away)).error));
  return response;
}

export async function ask(route, body) {
  return (await send(route, body)).json().catch(away);
}

export async function* stream(route, body) {
  const reader = (await send(route, body)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read().catch(away); !part.done; part = await reader.read().catch(away)) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (line.error) throw new Refusal(inPlainWords(line.error));
      yield line;
    }
  }
}
