// Oxigraph in memory behind HTTP: /sparql answers in JSON, and /data reads and adds N-Quads.
// Prints its port, and ends when its standard input closes.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import oxigraph from "oxigraph";

const NQUADS = "application/n-quads";
const RESULTS = "application/sparql-results+json";
const FIELDS = { "application/sparql-query": "query", "application/sparql-update": "update" };
const store = new oxigraph.Store();

function parameters(request, url, body) {
  const field = FIELDS[request.headers["content-type"]?.split(";")[0]];
  return new URLSearchParams(field ? { [field]: body } : body || url.search);
}

// Returns the media type and the body, or nothing after a write.
function answer(request, body) {
  const url = new URL(request.url, "http://127.0.0.1");
  if (url.pathname === "/data") {
    if (request.method === "GET") return [NQUADS, store.dump({ format: NQUADS })];
    return void store.load(body, { format: NQUADS });
  }
  const given = parameters(request, url, body);
  if (given.has("update")) return void store.update(given.get("update"));
  return [RESULTS, store.query(given.get("query") ?? "", { results_format: RESULTS })];
}

const server = createServer({ noDelay: true }, async (request, response) => {
  try {
    const [type, body] = answer(request, await text(request)) ?? [];
    response.writeHead(type ? 200 : 204, type && { "Content-Type": type }).end(body);
  } catch (error) {
    response.writeHead(400, { "Content-Type": "text/plain" }).end(String(error));
  }
});
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.on("end", () => process.exit()).resume();
