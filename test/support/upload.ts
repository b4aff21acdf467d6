import { request } from "node:http";
import { text } from "node:stream/consumers";

export const LOSSES = { losses: { a: [0, 0.5, 1] } };

/** `LOSSES` as JSON, padded with spaces to any size. */
export const paddedLosses = (bytes) => JSON.stringify(LOSSES).padEnd(bytes);

/** Opens a POST to /v1/bounds whose body the test writes by hand. Without `length` it is chunked. */
export function beginUpload(url, length = undefined) {
  const headers = { "content-type": "application/json", ...(length && { "content-length": length }) };
  const upload = request(`${url}/v1/bounds`, { method: "POST", headers, agent: false });
  upload.setHeader("connection", "keep-alive");
  upload.flushHeaders();
  const reply = new Promise((resolve, reject) => {
    upload.on("error", reject).on("response", async (response) => {
      resolve({ status: response.statusCode, headers: response.headers, body: JSON.parse(await text(response)) });
    });
  });
  reply.catch(() => {});
  return { upload, reply };
}
