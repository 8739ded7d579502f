export { Boundary } from "./Boundary";
export { default as Editor } from "./Editor";
export { PageList } from "./PageList";
export { PageView } from "./PageView";
