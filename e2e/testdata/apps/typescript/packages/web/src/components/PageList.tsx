import { useDeferredValue, useMemo, useState } from "react";
import { Link, useLocation } from "react-router-dom";
import { prefetchPage, useSearch } from "../api";

export function PageList() {
  const { search } = useLocation();
  const initial = useMemo(() => new URLSearchParams(search).get("q") ?? "", [search]);
  const [text, setText] = useState(initial);
  const { data, isPreviousData, isFetching, refetch } = useSearch(useDeferredValue(text));
  const count = Array.isArray(data) ? data.length : 0;

  return (
    <section className={isPreviousData ? "stale" : undefined}>
      <input value={text} onChange={(event) => setText(event.target.value)} />
      <button disabled={isFetching} onClick={() => refetch()}>
        Refresh {count} pages
      </button>
      <Link to="/pages/welcome" onMouseEnter={() => prefetchPage("welcome")}>
        Start here
      </Link>
    </section>
  );
}
