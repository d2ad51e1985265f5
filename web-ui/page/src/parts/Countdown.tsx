import { useTimeLeft } from "../hooks/time-left";
import { clockFace } from "../time";

export function Countdown({ endsAt }: { endsAt?: string }) {
  return (
    <span class="countdown" role="timer">
      {clockFace(useTimeLeft(endsAt))}
    </span>
  );
}

// A countdown inside a ring that empties over `totalMs`, if that is known.
export function Dial({ endsAt, totalMs, caption }: { endsAt?: string; totalMs?: number; caption: string }) {
  const left = useTimeLeft(endsAt);
  const share = totalMs && left ? Math.min(1, left / totalMs) : 0;
  const face = clockFace(left);
  return (
    <div class={face.length > "1:00:00".length ? "dial crowded" : "dial"}>
      <svg viewBox="0 0 100 100" aria-hidden="true">
        <circle cx="50" cy="50" r="47" />
        {share > 0 && <circle class="left" cx="50" cy="50" r="47" pathLength="1" stroke-dasharray={`${share} 1`} />}
      </svg>
      <span class="countdown" role="timer">
        {face}
      </span>
      <small>{caption}</small>
    </div>
  );
}
