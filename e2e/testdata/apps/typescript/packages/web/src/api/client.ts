import ky, { HTTPError } from "ky";
import { QueryCache, QueryClient } from "@tanstack/react-query";
import { credentials, signOut } from "@web/store";

export const http = ky.create({
  prefixUrl: "/api",
  timeout: 10_000,
  retry: { limit: 2, methods: ["get"] },
  hooks: {
    beforeRequest: [(request) => request.headers.set("Authorization", credentials.getState().token)],
  },
});

const queryCache = new QueryCache({
  onError(error) {
    if (error instanceof HTTPError && error.response.status === 401) signOut();
  },
});

export const queryClient = new QueryClient({
  queryCache,
  defaultOptions: {
    queries: {
      staleTime: 30_000,
      cacheTime: 300_000,
      refetchOnWindowFocus: false,
    },
  },
});

export function describeCache(): string[] {
  const queries = queryClient.getQueryCache().getAll();
  queryClient.getLogger().log(`${queries.length} queries`);
  return queries.filter((query) => query.isStale()).map((query) => query.queryHash);
}
