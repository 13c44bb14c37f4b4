import { wireKeys } from "./keys";
import { ChatLink } from "./link/chat";
import { FileLink, type FileSource } from "./link/file";
import { follow } from "./link/follow";
import type { Link } from "./link/link";
import { ServerLink } from "./link/server";
import { byId } from "./panels/dom";
import { notice } from "./panels/status";
import { Assets } from "./scene/assets";
import { wireToolbar } from "./toolbar";
import { Viewer } from "./viewer";

/** The server and an export each say so in the page. A page that says nothing is in a chat. */
function openLink(): Link {
  const text = document.getElementById("source")?.textContent;
  if (!text) return openChatLink();
  const source: FileSource | { kind: "server" } = JSON.parse(text);
  return source.kind === "file" ? new FileLink(source) : new ServerLink();
}

function openChatLink(): ChatLink {
  const link = new ChatLink(({ theme, availableDisplayModes }) => {
    document.documentElement.style.colorScheme = theme ?? "";
    byId("fullscreen").hidden = !availableDisplayModes?.includes("fullscreen");
  });
  document.body.classList.add("in-chat");
  byId("fullscreen").onclick = () => link.toggleFullscreen();
  // Until the page is clicked, the wheel goes on scrolling the chat.
  addEventListener("wheel", (event) => document.hasFocus() || event.stopPropagation(), { capture: true });
  return link;
}

const link = openLink();
const assets = new Assets(link);
try {
  const viewer = new Viewer(link, assets);
  wireToolbar(viewer);
  wireKeys(viewer);
  follow(link, assets, viewer);
} catch (error) {
  byId("status").remove();
  notice(`The viewer needs a browser with WebGL 2 turned on. ${(error as Error).message}`);
}
