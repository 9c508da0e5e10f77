// Gives each list of tools on standard input to a new official client, and prints which of them it refused.
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";

console.warn = () => {};
const errors = [];
for (const tools of JSON.parse(readFileSync(0, "utf8"))) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const welcome = { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } };
  far.onmessage = ({ id, method }) => {
    if (id !== undefined) far.send({ jsonrpc: "2.0", id, result: method === "initialize" ? welcome : { tools } });
  };
  const client = new Client({ name: "oracle", version: "1" });
  await client.connect(near);
  errors.push(await client.listTools().then(() => "", (error) => String(error).slice(0, 300)));
  await client.close();
}
console.log(JSON.stringify(errors));
