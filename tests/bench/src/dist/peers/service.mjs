// The benchmark's action as a Restate service.
import { randomBytes } from "node:crypto";
import { createServer } from "node:http2";
import { createEndpointHandler, service } from "@restatedev/restate-sdk";

const payloads = Array.from({ length: 40_000 }, () => randomBytes(75).toString("base64"));
let taken = 0;

async function run(ctx, calls) {
  let bytes = 0;
  for (let call = 0; call < calls; call++) {
    const result = await ctx.run(`call-${call}`, () => payloads[taken++ % payloads.length]);
    bytes += result.length;
  }
  return bytes;
}

const services = [service({ name: "bench", handlers: { run, count: async () => taken } })];
createServer(createEndpointHandler({ services })).listen(9080, "127.0.0.1");
