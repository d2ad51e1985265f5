export function Tags({ names, look = "" }: { names: string[]; look?: string }) {
  return (
    <ul class={`tags ${look}`}>
      {names.map((name) => (
        <li key={name}>{name}</li>
      ))}
    </ul>
  );
}

// Nothing if there are none.
export function TagGroup({ title, names, look }: { title: string; names: string[]; look?: string }) {
  if (names.length === 0) return null;
  return (
    <div class="group">
      <h3>{title}</h3>
      <Tags names={names} look={look} />
    </div>
  );
}
