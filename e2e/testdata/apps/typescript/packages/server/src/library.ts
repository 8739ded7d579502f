import { watch, type FSWatcher, type WatchOptions } from "chokidar";
import PQueue from "p-queue";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { PageCache, parsePage, type Page } from "@handbook/shared";
import { listPages } from "./files";

const settled: WatchOptions = { ignoreInitial: true, awaitWriteFinish: { stabilityThreshold: 200 } };

export class Library {
  private readonly cache = new PageCache();
  private readonly queue = new PQueue({ concurrency: 8 });
  private watcher?: FSWatcher;

  constructor(
    private readonly folder: string,
    private readonly drafts: boolean,
  ) {
    this.queue.on("idle", () => console.debug("all pages read"));
  }

  async load(): Promise<Page[]> {
    this.cache.reset();
    const files = await listPages(this.folder, this.drafts);
    return this.queue.addAll(files.map((file) => () => this.read(file)));
  }

  refresh(file: string): Promise<Page> {
    return this.queue.add(() => this.read(file), { priority: 1 });
  }

  watch(onChange: (page: Page) => void): void {
    this.watcher = watch(".", { ...settled, cwd: this.folder });
    this.watcher.on("change", async (file) => onChange(await this.refresh(file)));
    this.watcher.on("unlink", () => this.cache.reset());
    if (!this.drafts) this.watcher.unwatch("drafts");
  }

  get backlog(): number {
    return this.queue.size + this.queue.pending;
  }

  async close(): Promise<void> {
    this.queue.clear();
    await this.queue.onIdle();
    await this.watcher?.close();
  }

  private async read(file: string): Promise<Page> {
    const page = parsePage(file.replace(/\.md$/, ""), await readFile(join(this.folder, file), "utf8"));
    this.cache.put(page);
    return page;
  }
}
