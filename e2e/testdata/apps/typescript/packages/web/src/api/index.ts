export { queryClient } from "./client";
export * from "./pages";
