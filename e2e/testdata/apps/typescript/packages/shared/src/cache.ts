import LRUCache from "lru-cache";
import type { Page } from "./page";

export class PageCache {
  private readonly pages = new LRUCache<string, Page>({ max: 500, ttl: 60_000 });

  get(slug: string): Page | undefined {
    return this.pages.get(slug);
  }

  put(page: Page): void {
    this.pages.set(page.slug, page);
  }

  reset(): void {
    this.pages.clear();
  }
}
