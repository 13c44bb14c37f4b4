// A chat client in small: the official MCP client and AppBridge, and a frame under the specification's default policy.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, getToolUiResourceUri, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; " +
  "img-src 'self' data:; media-src 'self' data:; connect-src 'none'";

window.openViewer = async () => {
  const info = { name: "chat", version: "1.0.0" };
  const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } };
  window.client = new Client(info, { capabilities: { extensions } });
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location.href)));
  const { tools } = await client.listTools();
  const result = await client.callTool({ name: "open_viewer", arguments: {} });
  const { contents } = await client.readResource({ uri: getToolUiResourceUri(tools.find((tool) => tool.name === "open_viewer")) });

  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.sandbox = "allow-scripts";
  frame.width = 760;
  const hostContext = { theme: "dark", containerDimensions: { maxHeight: 440 }, availableDisplayModes: ["inline", "fullscreen"] };
  window.bridge = new AppBridge(client, info, { serverTools: {}, updateModelContext: { text: {} } }, { hostContext });
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.onrequestdisplaymode = async ({ mode }) => ({ mode: (window.displayMode = mode) });
  bridge.onupdatemodelcontext = async ({ content }) => ((window.modelContext = content[0].text), {});
  bridge.oninitialized = () => bridge.sendToolInput({ arguments: {} }).then(() => bridge.sendToolResult(result));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = contents[0].text.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
};
