import { useMemo } from "react";
import { Link, generatePath, useParams } from "react-router-dom";
import { outline, renderPage } from "@handbook/shared";
import { usePage } from "@web/api";

export function PageView() {
  const { slug = "" } = useParams<{ slug?: string }>();
  const query = usePage(slug);
  const html = useMemo(() => (query.data ? renderPage(query.data) : ""), [query.data]);

  if (query.status === "loading") return <p>Loading</p>;
  if (query.status === "error") return <button onClick={() => query.refetch()}>Try again</button>;

  return (
    <article>
      <ol>{query.data && outline(query.data).map((heading) => <li key={heading}>{heading}</li>)}</ol>
      <div dangerouslySetInnerHTML={{ __html: html }} />
      <time>{new Date(query.dataUpdatedAt).toLocaleString()}</time>
      <Link to={generatePath("/pages/:slug/edit", { slug })} replace>
        Edit
      </Link>
      <button onClick={() => query.remove()}>Forget</button>
    </article>
  );
}
