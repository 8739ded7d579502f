import { useCallback, useEffect, useRef, useState, type ChangeEvent, type FormEvent } from "react";
import { Prompt, useHistory, useParams } from "react-router-dom";
import { applyEdit, undo, type Page } from "@handbook/shared";
import { usePage, useSavePage } from "@web/api";

export default function Editor() {
  const { slug = "" } = useParams<{ slug?: string }>();
  const history = useHistory();
  const { data: stored, isLoading } = usePage(slug);
  const save = useSavePage();
  const [draft, setDraft] = useState<Page>();
  const field = useRef<HTMLTextAreaElement>(null);
  const autosave = useRef<number>();
  const page = draft ?? stored;

  useEffect(() => {
    field.current?.focus();
    return () => window.clearTimeout(autosave.current);
  }, []);

  const change = useCallback(
    ({ target }: ChangeEvent<HTMLTextAreaElement>) => {
      if (page) setDraft(applyEdit(page, (next) => void (next.body = target.value)));
    },
    [page],
  );

  if (isLoading || !page) return <p>Loading</p>;

  const submit = async (event: FormEvent) => {
    event.preventDefault();
    const saved = await save.mutateAsync(page);
    history.push(`/pages/${saved.slug}`);
  };

  return (
    <form onSubmit={submit}>
      <Prompt when={draft !== undefined} message="Discard your changes?" />
      <textarea ref={field} value={page.body} onChange={change} />
      <button type="button" onClick={() => setDraft(undo(page))}>
        Undo
      </button>
      <button disabled={save.isLoading}>Save</button>
      {save.isError && <p onClick={() => save.reset()}>The page was not saved.</p>}
    </form>
  );
}
