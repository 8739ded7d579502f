import { applyPatches, enableES5, enablePatches, produceWithPatches, type Draft, type Patch } from "immer";
import type { Page } from "./page";

enableES5();
enablePatches();

const history: Patch[][] = [];

export function applyEdit(page: Page, edit: (draft: Draft<Page>) => void): Page {
  const [next, , inverse] = produceWithPatches(page, edit);
  history.push(inverse);
  return next;
}

export function undo(page: Page): Page {
  return applyPatches(page, history.pop() ?? []);
}
