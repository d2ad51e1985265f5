import { useEffect, useState } from "preact/hooks";
import { live } from "../api/live";
import { useStore } from "./store";

// Milliseconds until a moment on policyd's clock. Nothing while policyd is gone, since it may no longer hold.
export function useTimeLeft(endsAt?: string): number | undefined {
  const { skew, gone } = useStore(live);
  const [, tick] = useState({});
  const left = endsAt && !gone ? Math.max(0, Date.parse(endsAt) - Date.now() - skew) : undefined;
  useEffect(() => {
    if (!left || document.hidden) return;
    const timer = setTimeout(() => tick({}), left % 1000 || 1000);
    return () => clearTimeout(timer);
  });
  return left;
}
