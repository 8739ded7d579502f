export * from "./page";
export * from "./cache";
export { renderPage, outline } from "./markdown";
export { readSession, type Session } from "./session";
export { applyEdit, undo } from "./edits";
export { v4 as newId, validate as isId } from "uuid";
export * as yaml from "js-yaml";
