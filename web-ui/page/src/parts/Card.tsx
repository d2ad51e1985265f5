import type { ComponentChildren } from "preact";

export function Card({
  title,
  tools,
  children,
}: {
  title: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

// A line of a list: a name over its details.
export function Entry({ name, detail }: { name: ComponentChildren; detail?: ComponentChildren }) {
  return (
    <span class="entry">
      <span>{name}</span>
      {detail && <small>{detail}</small>}
    </span>
  );
}
