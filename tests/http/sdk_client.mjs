// Drives the server with the TypeScript SDK's clients and prints what they saw. Its argument is a JSON object.
import { createRequire } from "node:module";

const { tools, url, sseUrl, token, stdio } = JSON.parse(process.argv[2]);
const require = createRequire(`${tools}/package.json`);
const older = (path) => require(`@modelcontextprotocol/sdk/client/${path}.js`);
const newer = require("@modelcontextprotocol/client");
const options = { requestInit: { headers: { Authorization: `Bearer ${token}` } } };

const ways = {
  stdio: [older("index").Client, () => new (older("stdio").StdioClientTransport)(stdio)],
  http: [older("index").Client, () => new (older("streamableHttp").StreamableHTTPClientTransport)(new URL(url), options)],
  sse: [older("index").Client, () => new (older("sse").SSEClientTransport)(new URL(sseUrl), options)],
  modern: [
    newer.Client,
    () => new newer.StreamableHTTPClientTransport(new URL(url), options),
    { versionNegotiation: { mode: "auto" } },
  ],
};

const seen = {};
for (const [name, [Client, transport, settings]] of Object.entries(ways)) {
  const client = new Client({ name, version: "1" }, settings);
  await client.connect(transport());
  const call = async (tool, args) => (await client.callTool({ name: tool, arguments: args })).structuredContent;
  seen[name] = {
    version: client.getNegotiatedProtocolVersion?.(),
    first: (await client.listTools()).tools[0].name,
    added: (await call("add_primitive", { name: "桌子" })).data.name,
    error: (await call("transform_object", { name: "missing", dx: 1 })).data.error,
    undone: (await call("undo_last", {})).data.undone[0].client,
  };
  await client.close();
}
console.log(JSON.stringify(seen));
