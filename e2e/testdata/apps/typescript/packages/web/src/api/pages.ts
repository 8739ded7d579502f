import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import type { Page } from "@handbook/shared";
import { http, queryClient } from "./client";

async function getPage(slug: string): Promise<Page> {
  const response = await http.get(`pages/${slug}`);
  return response.json<Page>();
}

export function usePage(slug: string) {
  return useQuery({ queryKey: ["page", slug], queryFn: () => getPage(slug), enabled: slug !== "" });
}

export function useTags() {
  return useQuery(["tags"], () => http.get("tags").json<string[]>());
}

export function useSearch(text: string) {
  return useQuery<Page[]>({
    queryKey: ["search", text],
    queryFn: ({ signal }) => http.get("search", { searchParams: { text }, signal }).json<Page[]>(),
    keepPreviousData: true,
  });
}

export function useChanges() {
  return useInfiniteQuery({
    queryKey: ["changes"],
    queryFn: () => http.get("changes").json<{ next?: string }>(),
    getNextPageParam: () => undefined,
  });
}

export function useSavePage() {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (page: Page) => http.put(`pages/${page.slug}`, { json: page }).json<Page>(),
    onSuccess: async (saved) => {
      client.setQueryData(["page", saved.slug], saved);
      await client.cancelQueries({ queryKey: ["changes"] });
      await client.invalidateQueries(["search"]);
    },
  });
}

export function prefetchPage(slug: string): Promise<void> {
  return queryClient.prefetchQuery({ queryKey: ["page", slug], queryFn: () => getPage(slug) });
}

export function forgetPage(slug: string): void {
  queryClient.removeQueries(["page", slug], { exact: true });
}
