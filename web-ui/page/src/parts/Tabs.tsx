import type { FunctionComponent } from "preact";
import { useRoute } from "../hooks/route";

export interface Place {
  id: string;
  name: string;
  View: FunctionComponent;
}

// The first is shown when the address names none.
export type Places = [Place, ...Place[]];

export function placeAt(places: Places, id?: string): Place {
  return places.find((place) => place.id === id) ?? places[0];
}

export function Tabs({
  label,
  prefix = "",
  places,
  current,
}: {
  label: string;
  prefix?: string;
  places: Places;
  current: Place;
}) {
  return (
    <nav class="tabs" aria-label={label}>
      {places.map((place) => (
        <a key={place.id} href={`#${prefix}${place.id}`} aria-current={place === current ? "page" : undefined}>
          {place.name}
        </a>
      ))}
    </nav>
  );
}

// A view with tabs of its own.
export function TabbedView({ title, places }: { title: string; places: Places }) {
  const [view, tab] = useRoute();
  const current = placeAt(places, tab);
  return (
    <>
      <div class="title">
        <h1>{title}</h1>
        <Tabs label={title} prefix={`${view}/`} places={places} current={current} />
      </div>
      <current.View />
    </>
  );
}
