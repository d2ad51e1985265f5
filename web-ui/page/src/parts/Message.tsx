import type { Refusal } from "../api/call";

// policyd puts in brackets how a thing is typed. The page has a control for it.
const commandLineHint = / \((?:--|`antidrift )[^)]*\)/g;

// One of policyd's sentences, with its other `commands` set as code. A name that it begins with keeps its case.
export function Message({ text }: { text: string }) {
  const sentence = text
    .replace(commandLineHint, "")
    .replace(/^(?!policyd)[a-z](?=[a-z]*[ ,:])/, (letter) => letter.toUpperCase());
  return <>{sentence.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function Problem({ refusal }: { refusal?: Refusal }) {
  if (!refusal) return null;
  return (
    <p class="problem" role="alert">
      <Message text={refusal.message} />
    </p>
  );
}
