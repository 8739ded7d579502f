import WebSocket from "ws";
import { isId, newId, readSession, type Page } from "@handbook/shared";

export class Hub {
  private readonly server: WebSocket.Server;
  private readonly readers = new Map<string, WebSocket>();

  constructor(port: number) {
    this.server = new WebSocket.Server({ port, maxPayload: 1 << 20, clientTracking: true });
    this.server.on("connection", (socket, request) => {
      const session = readSession(request.headers.authorization ?? "");
      if (!session) return socket.close(4401, "sign in first");
      this.admit(socket);
    });
  }

  private admit(socket: WebSocket): void {
    const id = newId();
    this.readers.set(id, socket);
    socket.on("message", (data) => {
      const target = data.toString();
      if (isId(target)) this.readers.get(target)?.ping();
    });
    socket.on("close", (code, reason) => {
      this.readers.delete(id);
      if (reason.startsWith("error")) console.warn(id, code);
    });
  }

  announce(page: Page): void {
    for (const client of this.server.clients) {
      if (client.readyState === WebSocket.OPEN) {
        client.send(JSON.stringify({ changed: page.slug }), { compress: false });
      }
    }
  }

  close(): Promise<void> {
    this.readers.forEach((socket) => socket.terminate());
    return new Promise((resolve) => this.server.close(() => resolve()));
  }
}
