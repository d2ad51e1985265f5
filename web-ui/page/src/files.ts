import { Refusal } from "./api/call";

const maxFileMegabytes = 4;

export function download(name: string, text: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

// JSON carries text, not bytes, so the encoding is settled here. A wrong guess would garble tasks without a word.
export async function textOf(file: File): Promise<string> {
  if (file.size > maxFileMegabytes * 2 ** 20) {
    throw new Refusal("invalid", `${file.name} is over the limit of ${maxFileMegabytes} MB; import it in parts`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal("invalid", `${file.name} is not UTF-8 text; save it as UTF-8 and import it again`);
  }
}
