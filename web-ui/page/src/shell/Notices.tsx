import { Store, useStore } from "../hooks/store";
import { Message } from "../parts/Message";

interface Notice {
  text: string;
  kind: "note" | "problem";
}

const shownMs = { note: 6000, problem: 20_000 };
const maxShown = 3;
const notices = new Store<Notice[]>([]);

function dismiss(notice: Notice) {
  notices.set(notices.value.filter((other) => other !== notice));
}

export function notify(text: string, kind: Notice["kind"] = "note") {
  const notice = { text, kind };
  notices.set([...notices.value.filter((other) => other.text !== text), notice].slice(-maxShown));
  setTimeout(() => dismiss(notice), shownMs[kind]);
}

export function Notices() {
  return (
    <aside class="notices" aria-label="Notices" aria-live="polite">
      {useStore(notices).map((notice) => (
        <div key={notice.text} class={`notice ${notice.kind}`}>
          <p>
            <Message text={notice.text} />
          </p>
          <button type="button" class="quiet" aria-label="Dismiss" onClick={() => dismiss(notice)}>
            ×
          </button>
        </div>
      ))}
    </aside>
  );
}
